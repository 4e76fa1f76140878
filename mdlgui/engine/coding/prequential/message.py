"""A whole prequential message: the recipe, and then the targets."""

from collections.abc import Sequence

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.one_thread import one_thread
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.prequential.classes import read_classes, write_classes
from mdlgui.engine.coding.prequential.learner import Learner
from mdlgui.engine.coding.prequential.numbers import read_numbers, read_numbers_of_version_1, write_numbers
from mdlgui.engine.coding.prequential.schedule import Schedule
from mdlgui.engine.coding.recipe import ModelRecipe, write_recipe
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.coding.stream import Reader, Writer, three_digits
from mdlgui.engine.coding.targets import Alphabet
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import groups_by_steps
from mdlgui.engine.models.scikit_learn import WRITTEN_WITH, scikit_learn_release


def as_sent(params: Params) -> Params:
    """Penalties and other real numbers go with the three digits that their labels show."""
    return {
        name: three_digits(value) if isinstance(value, float) else value for name, value in params.items()
    }


def write_prequential(
    writers: Sequence[Writer],
    sender: Sender,
    family: Family,
    grid: Sequence[Params],
    monitor: Monitor,
    schedule: Schedule | None = None,
) -> dict[int, Array]:
    """One message per entry of `grid`. Returns for each the (blocks,) bits that each block took."""
    grid = list(map(as_sent, grid))
    release = scikit_learn_release(monitor) if family.trained_by_scikit_learn else ()
    for writer, params in zip(writers, grid, strict=True):
        write_recipe(writer, ModelRecipe(family, params, sender.scale, sender.seed, release, schedule))
    learner = Learner(family, sender.data, sender.alphabet, sender.scale, sender.seed, schedule)
    write = write_classes if sender.data.classes else write_numbers
    by_block: dict[int, Array] = {}
    with one_thread():
        groups = groups_by_steps(grid)
        for done, indices in enumerate(groups):
            part = monitor.part(done / len(groups), (done + 1) / len(groups))
            own_writers, alike = [writers[at] for at in indices], [grid[at] for at in indices]
            bits = write(own_writers, learner, alike, sender.symbols, part)
            by_block.update(zip(indices, bits.T, strict=True))
    return by_block


def why_astray(recipe: ModelRecipe | None, monitor: Monitor) -> str:
    """The likely reason why a message did not decode, and the way out."""
    if recipe and recipe.release and recipe.release != (here := scikit_learn_release(monitor)):
        written, installed = (".".join(map(str, release)) for release in (recipe.release, here))
        return (
            f"This code repeats a training by scikit-learn {written}, which came out differently with "
            f"the {installed} that is installed here. Decode it where scikit-learn is {written}."
        )
    return (
        "A prequential code repeats the training, which came out differently here. Decode it "
        "on the kind of computer that wrote it, or use a two-part code."
    )


def read_prequential(
    reader: Reader, recipe: ModelRecipe, data: Dataset, alphabet: Alphabet, monitor: Monitor
) -> Array:
    """(rows,) symbols."""
    family, params, scale, seed, release, schedule = recipe
    params = params | {WRITTEN_WITH: release}
    reader.require(data.task in family.tasks)
    learner = Learner(family, data, alphabet, scale, seed, schedule)
    with one_thread():
        if alphabet.classes:
            return read_classes(reader, learner, params, monitor)
        if reader.version == 1:
            return read_numbers_of_version_1(reader, learner, params, monitor)
        return read_numbers(reader, learner, params, monitor)
