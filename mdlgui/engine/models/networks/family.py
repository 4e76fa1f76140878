"""A neural network: layers of weighted sums, with a bend after each, for classes and numbers.

    h = max(0, W₁x + b₁),  y = W₂h + b₂

The hidden units h are basis functions that are learned too. Backpropagation gives the gradient of the
loss, and Adam (Kingma and Ba, 2015) follows it on mini-batches. See Bishop, Pattern Recognition and Machine
Learning, chapter 5.
"""

import math
from collections.abc import Sequence

from mdlgui.engine.base.parameters import Parameter, Params
from mdlgui.engine.fitting.family import Cost, Failure, Family, Shape, Training
from mdlgui.engine.fitting.model import Model
from mdlgui.engine.models.iterative.grouping import fit_in_groups, groups_of
from mdlgui.engine.models.iterative.penalties import l1_penalty, l2_penalty
from mdlgui.engine.models.networks.activations import ACTIVATIONS
from mdlgui.engine.models.networks.model import MAX_WEIGHTS, layer_sizes, weight_count
from mdlgui.engine.models.networks.run import epochs_of
from mdlgui.engine.models.networks.strokes import STROKES, train_in_view
from mdlgui.engine.models.networks.trainer import automatic_batch

# Seconds for each, by the benchmark `forecasts`.
STROKES_OF_A_PIXEL = 4e-8
WEIGHT_ON_A_ROW, UNIT_ON_A_ROW = 6e-11, 3e-9
LAYER_IN_A_BATCH, UPDATING_A_WEIGHT = 3e-5, 2e-9
OVERHEAD = 1e-4  # of an epoch, or of a candidate


class Network(Family):
    name = "network"
    title = "Neural network"
    summary = "Hidden layers of units that bend their weighted sums, trained by Adam on mini-batches."
    tasks = ("regression", "classification")
    iterative = True
    weights_measure_complexity = False
    parameters = (
        Parameter(
            "hidden",
            "hidden units",
            "The units in each hidden layer: 256 is one layer, 64x32 is two.",
            64,
            "layers",
            low=1,
            high=10_000,
            log=True,
            suggest="1,2,4,8,16,32,64",
        ),
        Parameter(
            "epochs",
            "epochs",
            "Passes over the training rows; 0 leaves the random starting weights. Left automatic, there "
            "are 60 for 150 rows and 12 for 60,000. A sweep costs only its longest run.",
            None,
            high=100_000,
            suggest="1..50",
        ),
        l2_penalty("MLPClassifier's alpha is λ × batch / rows.", "0.001..10:5"),
        l1_penalty("For numbers, the loss is half the squared error and λ is halved too.", "0.001..10:5"),
        Parameter(
            "activation",
            "activation",
            "What a hidden unit does to its weighted sum a. relu: max(0, a). tanh: an S from −1 to 1. "
            "logistic: an S from 0 to 1. identity: nothing, which leaves the whole network linear.",
            "relu",
            "choice",
            choices=tuple(ACTIVATIONS),
            advanced=True,
        ),
        Parameter(
            "rate",
            "learning rate",
            "Adam's step size at the start. Left automatic, it is 0.01, and less for layers that have "
            "over 200 inputs.",
            None,
            "float",
            low=1e-9,
            high=1e6,
            log=True,
            suggest="1e-4..0.1:4",
            advanced=True,
        ),
        Parameter(
            "batch",
            "batch size",
            "Rows per step. Left automatic, it grows from 32 on small tables to 256 on large ones.",
            None,
            low=1,
            log=True,
            simpler="high",
            suggest="16,64,256",
            advanced=True,
        ),
        Parameter(
            "patience",
            "patience",
            "Early stopping: put a tenth of the training rows aside, stop once their loss has not "
            "improved for so many epochs, and keep the best weights.",
            None,
            low=1,
            suggest="2,5,10,20",
            advanced=True,
        ),
        Parameter(
            "view",
            "view of images",
            "plain: the inputs as they are. strokes: each image is set upright and reduced to 200 numbers, "
            "the strength of its edges in 8 directions around 5 × 5 places. It suits handwriting.",
            "plain",
            "choice",
            choices=("plain", "strokes"),
            advanced=True,
        ),
    )

    def fit_path(self, training: Training, grid: Sequence[Params]) -> list[Model | Failure]:
        return fit_in_groups(training, grid, _run_of, train_in_view)

    def cost(self, shape: Shape, grid: Sequence[Params], splits: int) -> Cost:
        seconds, kept, working = 0.0, 0, 0
        for positions in groups_of(grid, _run_of):
            shared = grid[positions[0]]
            strokes = shared["view"] == "strokes"
            seconds += STROKES_OF_A_PIXEL * shape.rows * shape.inputs * strokes
            sizes = layer_sizes(STROKES if strokes else shape.inputs, shared["hidden"], shape.classes)
            if (weights := weight_count(sizes)) > MAX_WEIGHTS:
                continue
            batch = min(shared["batch"] or automatic_batch(shape.rows), shape.rows)
            row = WEIGHT_ON_A_ROW * weights + UNIT_ON_A_ROW * sum(sizes)
            update = LAYER_IN_A_BATCH * len(sizes) + UPDATING_A_WEIGHT * weights
            epoch = shape.rows * row + math.ceil(shape.rows / batch) * update + OVERHEAD
            seconds += epoch * max(epochs_of(grid[at], shape.rows) for at in positions)
            seconds += len(positions) * (shape.rows * row / 2 + OVERHEAD)
            kept += 8 * weights * len(positions)
            working = max(working, 40 * weights + 12 * min(shape.rows * sum(sizes), 10**7))
        data = shape.rows * shape.inputs * (9 if shape.images else 24)
        return Cost(seconds * (splits + 1), data + kept + working)


def _run_of(params: Params) -> tuple[object, ...]:
    """What must be equal for one training run to serve several candidates."""
    return (
        *(params[name] for name in ("hidden", "rate", "batch", "l2", "l1", "view", "activation")),
        params["patience"] is None,
    )
