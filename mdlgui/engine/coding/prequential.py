"""The prequential code: train on the rows sent so far, code the next block with that model, repeat.

No weights are sent, only the recipe, and the receiver repeats the training. It therefore needs the
sender's arithmetic. Training runs on one thread and its outputs are rounded coarsely, which removes the
dependence on BLAS threads and survives most, but not all, differences between machines.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.errors import InputError
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.recipe import Recipe, write_recipe
from mdlgui.engine.coding.residuals import best_levels, level_choices
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import Reader, Writer, three_digits
from mdlgui.engine.coding.targets import Alphabet, read_evenly, write_evenly
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.experiment import Scale
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.fit import Fitted, fit_grid, output_blocks
from mdlgui.engine.models.scikit_learn import scikit_learn_release

LEAST_PROBABILITY = 1e-6
SCORE_STEPS = 32  # per unit of log-probability
FINEST_SHARE = 2.0**-34  # of the targets' range, to which predictions are rounded
BATCH_VALUES = 4_000_000


def block_ends(rows: int) -> list[int]:
    """Blocks grow by half, and from 256 rows on by a quarter: about four trainings on all rows in total."""
    ends = [0]
    while (sent := ends[-1]) < rows:
        ends.append(min(sent + max(sent // (2 if sent < 256 else 4), 2), rows))
    return ends


def as_sent(params: Params) -> Params:
    """Penalties and other real numbers go with the three digits that their labels show."""
    return {
        name: three_digits(value) if isinstance(value, float) else value for name, value in params.items()
    }


@dataclass(frozen=True, eq=False)
class _Learner:
    """What sender and receiver do alike. The rows go in a seeded random order, as files are often sorted."""

    family: Family
    data: Dataset
    alphabet: Alphabet
    possible: range
    scale: Scale
    seed: int

    def blocks(self, monitor: Monitor) -> Iterator[tuple[Array, Array, Monitor]]:
        """(rows sent, rows of the next block, a monitor for it)."""
        order, ends = np.random.RandomState(self.seed).permutation(self.data.rows), block_ends(self.data.rows)
        work = (np.cumsum([0, *ends[1:]]) / sum(ends)).tolist()
        for (sent, end), (begin, finish) in zip(pairwise(ends), pairwise(work), strict=True):
            part = monitor.part(begin, finish, f"{sent:,} of {self.data.rows:,} rows sent")
            part.advance(0)
            yield order[:sent], order[sent:end], part

    def outputs(
        self, grid: Sequence[Params], sent: Array, symbols: Array, block: Array, monitor: Monitor
    ) -> Iterator[tuple[list[int], Array]]:
        """(places in the grid, their outputs on the block) after training on the `symbols` of rows `sent`.

        A candidate that cannot be fitted yet is left out.
        """
        classes = self.alphabet.classes
        if not len(sent) or (classes and (symbols == symbols[0]).all()):
            return
        known = replace(
            self.data.take(sent), y=symbols if classes else self.alphabet.recording.values(symbols)
        )
        fits = fit_grid(self.family, grid, known, self.scale, self.seed, monitor.part(0, 0.9))
        working = {place: fit for place, fit in enumerate(fits) if isinstance(fit, Fitted)}
        places, size = list(working), BATCH_VALUES // (len(block) * max(classes, 1)) + 1
        for batch in (places[start : start + size] for start in range(0, len(places), size)):
            found = output_blocks(
                self.family, [working[at] for at in batch], self.data.x[block], classes, monitor.quiet()
            )
            yield batch, self._rounded(np.concatenate([part for _, part in found], axis=1, dtype=float))

    def _rounded(self, outputs: Array) -> Array:
        if self.alphabet.classes:
            return np.asarray(
                np.rint(np.log(np.fmax(outputs, LEAST_PROBABILITY)) * SCORE_STEPS) / SCORE_STEPS
            )
        low, high = self.possible[0], self.possible[-1]
        grain = 2.0 ** max((high - low).bit_length() + np.log2(FINEST_SHARE), -4)
        with np.errstate(over="ignore"):
            cells = np.fmin(np.fmax(outputs / self.alphabet.cell, low), high)
        return np.asarray(np.rint(cells / grain) * grain)


def check_prequential(family: Family, data: Dataset) -> None:
    if data.classes and not family.probabilistic:
        raise InputError(f"{family.title} gives no probabilities, so it has no prequential code.", "models")


def write_prequential(
    writers: Sequence[Writer], sender: Sender, family: Family, grid: Sequence[Params], monitor: Monitor
) -> None:
    """One message per entry of `grid`. A block goes with no model wherever that is shorter."""
    check_prequential(family, sender.data)
    alphabet, symbols, grid = sender.alphabet, sender.symbols, list(map(as_sent, grid))
    release = scikit_learn_release(monitor) if family.trained_by_scikit_learn else ()
    for writer, params in zip(writers, grid, strict=True):
        write_recipe(writer, Recipe(family, params, sender.scale, sender.seed, release))
        writer.begin("digits")
        possible = alphabet.write_range(writer, symbols)
    learner = _Learner(family, sender.data, alphabet, possible, sender.scale, sender.seed)
    with one_thread():
        for sent, block, part in learner.blocks(monitor):
            plain = set(range(len(grid)))
            due = symbols[block]
            plain_bits = len(block) * np.log2(len(possible))
            for places, outputs in learner.outputs(grid, sent, symbols[sent], block, part):
                for place, given, parts in zip(
                    places, outputs, _counts(alphabet, due, outputs, part), strict=True
                ):
                    if sum(parts.values()) < plain_bits:
                        plain.remove(place)
                        _write_block(writers[place], alphabet, due, given, parts)
            for place in plain:
                writers[place].begin("noise level")
                writers[place].flag(False)
                writers[place].begin("residuals")
                write_evenly(writers[place], due, possible)


def _counts(
    alphabet: Alphabet, symbols: Array, outputs: Array, monitor: Monitor
) -> Iterator[dict[str, float]]:
    """The parts that `write_given` would add for each model's outputs."""
    if not alphabet.classes:
        noise_bits = float(np.log2(level_choices(len(symbols))))
        yield from (
            {"noise level": noise_bits, "residuals": bits}
            for bits in best_levels(symbols, outputs)[1].tolist()
        )
        return
    for scores in outputs:
        monitor.check()
        writer = Writer()
        alphabet.write_given(writer, symbols, scores)
        yield writer.parts


def _write_block(
    writer: Writer, alphabet: Alphabet, symbols: Array, outputs: Array, parts: dict[str, float]
) -> None:
    writer.begin("noise level")
    writer.flag(True)
    if writer.coding:
        alphabet.write_given(writer, symbols, outputs)
        return
    for name, bits in parts.items():
        writer.begin(name)
        writer.count(bits)


def why_astray(recipe: Recipe | None, monitor: Monitor) -> str:
    """The likely reason why a message did not decode, and the way out."""
    if recipe and recipe.release and recipe.release != (here := scikit_learn_release(monitor)):
        written, installed = (".".join(map(str, release)) for release in (recipe.release, here))
        return (
            f"This code repeats a training by scikit-learn {written}, which came out differently with "
            f"the {installed} that is installed here. Decode it where scikit-learn is {written}."
        )
    return (
        "A prequential code repeats the training, which came out differently here. Decode it "
        "with the release and on the kind of computer that wrote it, or use a two-part code."
    )


def read_prequential(
    reader: Reader, recipe: Recipe, data: Dataset, alphabet: Alphabet, monitor: Monitor
) -> Array:
    """(rows,) symbols."""
    family, params, scale, seed, _ = recipe
    reader.require(data.task in family.tasks)
    learner = _Learner(family, data, alphabet, alphabet.read_range(reader), scale, seed)
    symbols = np.zeros(data.rows, np.int64)
    with one_thread():
        for sent, block, part in learner.blocks(monitor):
            if reader.flag():
                found = list(learner.outputs([params], sent, symbols[sent], block, part))
                reader.require(found)
                symbols[block] = alphabet.read_given(reader, found[0][1][0])
                reader.require(
                    learner.possible[0]
                    <= symbols[block].min()
                    <= symbols[block].max()
                    <= learner.possible[-1]
                )
            else:
                symbols[block] = read_evenly(reader, len(block), learner.possible)
    return symbols
