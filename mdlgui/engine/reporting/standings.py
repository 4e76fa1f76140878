"""The leaderboard as a table, for the terminal and the report."""

from mdlgui.engine.analysis.leaderboard import leaderboard
from mdlgui.engine.base.sheet import Cell, Sheet
from mdlgui.engine.reporting.bits import bits_of
from mdlgui.engine.run.candidates import settings_text
from mdlgui.engine.run.results import Results

TITLE = "Each kind of model at its best"


def leaderboard_sheet(results: Results) -> Sheet:
    score, scores = results.score, results.scores
    rows: list[list[Cell]] = []
    for one in leaderboard(results):
        settings = settings_text(results.candidates[one.index], results.distinguishing(one.index))
        rows.append(
            [
                results.family(one.index).title + (f" ({settings})" if settings else ""),
                float(scores.validation[one.index]),
                float(scores.standard_error[one.index]),
                None if (bits := bits_of(results, one.index)) is None else round(bits),
                f"{one.wins:.0%}" if one.wins >= 0 else "",
                one.remark,
            ]
        )
    return Sheet(
        TITLE,
        ["model", f"validation {score.title}", "± s.e.", "bits", "wins", "standing"],
        rows,
        [
            "",
            f"{score.formula} On held-out rows.",
            "Standard error.",
            "To send the targets, each row with a model trained on those before it. MDL picks the fewest.",
            "How often this kind comes first when the held-out rows are resampled.",
            "Too close to call: chance could explain the winner's lead over it.",
        ],
        digits=3,
    )
