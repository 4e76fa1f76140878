"""The registry of model families."""

from mdlgui.engine.base.errors import InputError
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.models.discriminants import Lda, Qda
from mdlgui.engine.models.ensembles.boosting import Boosting
from mdlgui.engine.models.ensembles.forest import Forest
from mdlgui.engine.models.linear_classifiers.least_squares.family import LeastSquares
from mdlgui.engine.models.linear_classifiers.logistic.family import Logistic
from mdlgui.engine.models.linear_classifiers.perceptron import Perceptron
from mdlgui.engine.models.naive_bayes import NaiveBayes
from mdlgui.engine.models.neighbours.family import NearestNeighbours
from mdlgui.engine.models.networks.family import Network
from mdlgui.engine.models.regression.fourier_basis import FourierBasis
from mdlgui.engine.models.regression.gaussian_basis import GaussianBasis
from mdlgui.engine.models.regression.linear import Linear
from mdlgui.engine.models.regression.polynomial import Polynomial
from mdlgui.engine.models.regression.sigmoid_basis import SigmoidBasis
from mdlgui.engine.models.regression.splines import Splines
from mdlgui.engine.models.support_vectors.family import SupportVectors
from mdlgui.engine.models.trees.adaboost import AdaBoost
from mdlgui.engine.models.trees.decision_tree import DecisionTree

FAMILIES: dict[str, Family] = {
    family.name: family
    for family in (
        Linear(),
        Polynomial(),
        Splines(),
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
        Lda(),
        Qda(),
        Forest(),
        Boosting(),
        SupportVectors(),
    )
}


def family_named(name: str) -> Family:
    family = FAMILIES.get(name.lower().replace("_", "-"))
    if family is None:
        raise InputError(f"There is no model '{name}'. Choose from {', '.join(FAMILIES)}.", "models")
    return family
