"""The registry of model families."""

from mdlgui.engine.errors import InputError
from mdlgui.engine.models.adaboost import AdaBoost
from mdlgui.engine.models.family import Family
from mdlgui.engine.models.fourier_basis import FourierBasis
from mdlgui.engine.models.gaussian_basis import GaussianBasis
from mdlgui.engine.models.knn import NearestNeighbours
from mdlgui.engine.models.least_squares import LeastSquares
from mdlgui.engine.models.linear import Linear
from mdlgui.engine.models.logistic import Logistic
from mdlgui.engine.models.naive_bayes import NaiveBayes
from mdlgui.engine.models.network import Network
from mdlgui.engine.models.perceptron import Perceptron
from mdlgui.engine.models.polynomial import Polynomial
from mdlgui.engine.models.sigmoid_basis import SigmoidBasis
from mdlgui.engine.models.tree import DecisionTree

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        Linear(),
        Polynomial(),
        GaussianBasis(),
        SigmoidBasis(),
        FourierBasis(),
        LeastSquares(),
        Perceptron(),
        Logistic(),
        DecisionTree(),
        AdaBoost(),
        Network(),
        NearestNeighbours(),
        NaiveBayes(),
    )
}


def family_named(name: str) -> Family:
    family = FAMILIES.get(name.lower().replace("_", "-"))
    if family is None:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(FAMILIES)}.", "models")
    return family
