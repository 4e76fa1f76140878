"""What the bits say, in words. They leave out what every model pays alike, as a textbook does."""

import math

from mdlgui.engine.base.formatting import plural
from mdlgui.engine.criteria.compression import Compression
from mdlgui.engine.reporting.naming import candidate_in_words, capitalised, has_log_target, kind_in_words
from mdlgui.engine.run.results import Results

FARTHEST_FORECAST = 3  # times the rows that there are
LOG_SCALE = "A log target can save bits without any input, if the log scale suits the values."


def across_kinds(results: Results) -> Compression | None:
    """The Compression, where it and not the two-part code speaks for MDL: among several kinds of model."""
    return results.compression if len(results.kinds) > 1 else None


def whole(bits: float) -> str:
    return f"{round(bits):,}".replace("-", "−")


def in_bits(bits: float) -> str:
    return f"{whole(bits)} bit{plural(round(bits))}"


def rows_coded(results: Results, compression: Compression) -> str:
    """' for a sample of 5,000 rows', if it is one."""
    return f" for a sample of {compression.rows:,} rows" if compression.rows < results.data.rows else ""


def bits_in_words(results: Results) -> list[str]:
    """The length of the winner's code, and among several kinds which one MDL picks."""
    winner, compression = results.selected, results.compression
    counted = None if compression is None else compression.bits(winner)
    two_part = math.isfinite(results.totals("mdl")[winner])
    if compression is not None and counted is not None and (across_kinds(results) or not two_part):
        how = ", if each row is sent with a model trained on those before it"
        said = _length(results, rows_coded(results, compression), compression.no_model_bits, counted, how)
        said += [LOG_SCALE] * (has_log_target(results, winner) and counted < compression.no_model_bits)
        return [*said, mdl_pick_in_words(results, compression)] if across_kinds(results) else said
    code = "mdl" if two_part else "prequential"
    if not math.isfinite(results.totals(code)[winner]):
        return []

    from mdlgui.engine.analysis.messages import own_bits, plain_bits

    model, data = (float(bits[winner]) for bits in own_bits(results, code).values())
    how = (
        f": {round(model):,} for the model and {round(model + data) - round(model):,} for what it gets wrong"
    )
    how = how if two_part else ", if each row is sent with a model trained on those before it"
    return _length(results, "", plain_bits(results), model + data, how)


def _length(results: Results, rows: str, plain: float, bits: float, how: str) -> list[str]:
    sentences = [
        f"Writing down “{results.data.target}”{rows} takes {in_bits(plain)} with no model, and "
        f"{round(bits):,} with this model{how}."
    ]
    if round(bits) > round(plain):
        sentences.append("That is longer: these rows are too few to repay what the model costs.")
    return sentences


def mdl_pick_in_words(results: Results, compression: Compression) -> str:
    """Which kind has the shortest code and, if that is not the winner, how the two can differ."""
    pick, winner = compression.pick, results.selected
    kinds, coded = len(results.kinds), len(compression.lengths)
    if coded < 2:
        return "No other kind of model has its bits counted, so MDL has nothing to compare."
    among = f", of the {coded} kinds whose bits were counted" if coded < kinds else ""
    if pick is None:
        return f"MDL picks no model{among}: none makes the message shorter."
    if pick == winner:
        return f"MDL agrees{among}: no other kind makes the message shorter."
    also = ""
    if results.data.classes and results.score.name != "log-loss":
        also = ", and for being too sure or too unsure"
    elif has_log_target(results, pick) != has_log_target(results, winner):
        also = ", and depends on whether the target is on a log scale"
    return (
        f"MDL picks {kind_in_words(results, pick)}{among}, at {in_bits(compression.bits(pick) or 0)}: "
        "cross-validation asks how well the finished model predicts, and the code also charges for how many "
        f"rows it took to learn{also}."
    )


def outlook(results: Results, compression: Compression) -> str:
    """Who leads, and whether more rows would change that, judged by the last block."""
    leader, *others = compression.ranking
    name = (kind_in_words if others else candidate_in_words)(results, leader)
    saved = compression.saved(leader)
    if compression.pick is None:
        return "No model makes the message shorter: these rows are too few to repay the learning."
    lead = capitalised(
        f"{name} saves {'most, ' if others else ''}{in_bits(compression.whole_saving(leader))}"
    )
    if not others or len(saved) < 2:
        return f"{lead}."
    last_rows = int(compression.sent[-1] - compression.sent[-2])
    catching_up = {}  # by candidate, the further rows that it would need
    for index in others:
        was_behind, behind = (saved - compression.saved(index))[-2:]
        if was_behind > behind:
            catching_up[index] = last_rows * behind / (was_behind - behind)
    rival = min(catching_up, key=catching_up.__getitem__, default=None)
    if rival is None or catching_up[rival] > FARTHEST_FORECAST * compression.rows:
        return f"{lead}, and no other kind is about to catch up."
    rows = max(round(float(f"{catching_up[rival]:.1g}")), 1)
    return (
        f"{lead}. {capitalised(kind_in_words(results, rival))} gained on it over the last {last_rows:,} "
        f"rows, and at that rate would overtake after about {rows:,} more."
    )


def compression_json(results: Results) -> dict[str, object] | None:
    if (compression := results.compression) is None:
        return None
    return {
        "pick": compression.pick,
        "rows": compression.rows,
        "rows_sent": compression.sent,
        "saved": {results.candidates[at].family: compression.saved(at) for at in compression.lengths},
    }


def bits_of(results: Results, index: int | None) -> float | None:
    """Those of a kind's best candidate, or for None those with no model, if they were counted."""
    if (compression := results.compression) is None:
        return None
    return compression.no_model_bits if index is None else compression.bits(index)
