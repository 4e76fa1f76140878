"""What a model learned: the picture that suits its kind, with its tables on request."""

from collections.abc import Callable
from typing import TypeAlias

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.model import HasCoefficients, Model, history_of
from mdlgui.engine.models.ensembles.forest import ForestModel
from mdlgui.engine.models.networks.model import NetworkModel
from mdlgui.engine.models.support_vectors.model import SupportVectorModel
from mdlgui.engine.models.trees.adaboost import BoostedTrees
from mdlgui.engine.models.trees.nodes import Tree
from mdlgui.gui.plotting.page import Page
from mdlgui.gui.views.base.look import SHOW, Look
from mdlgui.gui.views.inspect.coefficients import tests_of
from mdlgui.gui.views.inspect.gaussians import GaussianModel, classes_page
from mdlgui.gui.views.inspect.margin import support_page
from mdlgui.gui.views.inspect.training import training_page
from mdlgui.gui.views.inspect.tree import tree_page
from mdlgui.gui.views.inspect.weight_images import has_images, images_page
from mdlgui.gui.views.inspect.weights import weights_page

Picture: TypeAlias = Callable[[Look], Page]


def pictures_of(data: Dataset, model: Model) -> dict[str, Picture]:
    """Those that suit it, the most telling first."""
    stepwise = history_of(model) is not None or (isinstance(model, ForestModel) and model.resampled)
    pictures: list[tuple[str, Picture, bool]] = [
        ("images", images_page, data.image_shape is not None and has_images(model)),
        ("the tree", tree_page, isinstance(model, Tree | BoostedTrees)),
        ("weights", weights_page, isinstance(model, HasCoefficients)),
        ("training", training_page, stepwise),
        ("weights", weights_page, isinstance(model, NetworkModel)),
        ("support vectors", support_page, isinstance(model, SupportVectorModel)),
        ("the classes", classes_page, isinstance(model, GaussianModel)),
    ]
    return {name: picture for name, picture, suits in pictures if suits}


def model_page(look: Look) -> Page:
    if not (pictures := pictures_of(look.data, look.fit.model) | tests_of(look)):
        raise InputError(f"{look.label} has no picture of its own.")
    picture = look.choice(SHOW, pictures)
    # The training curves name their own rows.
    return picture(look) if picture is training_page else look.of_the_fit(picture(look))
