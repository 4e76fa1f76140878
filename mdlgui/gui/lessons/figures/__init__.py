"""The registry of figures, by the names that a lesson's `figure=` takes."""

from mdlgui.gui.lessons.figure import LessonFigure
from mdlgui.gui.lessons.figures.bayes import Bayes
from mdlgui.gui.lessons.figures.bias_variance import BiasVariance
from mdlgui.gui.lessons.figures.consistency import Consistency
from mdlgui.gui.lessons.figures.misclassification import Misclassification
from mdlgui.gui.lessons.figures.paradox import Digits, Paradox
from mdlgui.gui.lessons.figures.penalties import Budget, Roughness, WeightPaths
from mdlgui.gui.lessons.figures.precision_recall import PrecisionRecall
from mdlgui.gui.lessons.figures.razor import Razor
from mdlgui.gui.lessons.figures.regularisation import PenalisedPerceptron, PenalisedPolynomial
from mdlgui.gui.lessons.figures.regularity import Regularity
from mdlgui.gui.lessons.figures.seeds import Seeds
from mdlgui.gui.lessons.figures.trees import Trees

FIGURES: dict[str, type[LessonFigure]] = {
    "matrix": PrecisionRecall,
    "boundary": Misclassification,
    "digits": Digits,
    "seeds": Seeds,
    "strings": Regularity,
    "razor": Razor,
    "consistency": Consistency,
    "ridge": PenalisedPolynomial,
    "perceptron": PenalisedPerceptron,
    "roughness": Roughness,
    "budget": Budget,
    "weight-paths": WeightPaths,
    "evidence": Bayes,
    "trees": Trees,
    "network": Paradox,
    "bias-variance": BiasVariance,
}
