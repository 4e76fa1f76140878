"""The registry of lessons, in order. Each has a text of the same name in resources/lessons/."""

from mdlgui.gui.lessons.lesson import FigureLesson, WorkbenchLesson
from mdlgui.gui.lessons.topics.bayes import Bayes
from mdlgui.gui.lessons.topics.consistency import Consistency
from mdlgui.gui.lessons.topics.cross_validation import CrossValidation
from mdlgui.gui.lessons.topics.misclassification import Misclassification
from mdlgui.gui.lessons.topics.mnist import Mnist
from mdlgui.gui.lessons.topics.occam import Occam
from mdlgui.gui.lessons.topics.overfitting import Overfitting
from mdlgui.gui.lessons.topics.paradox import Paradox
from mdlgui.gui.lessons.topics.precision_recall import PrecisionRecall
from mdlgui.gui.lessons.topics.regularity import Regularity
from mdlgui.gui.lessons.topics.smoothness import Smoothness
from mdlgui.gui.lessons.topics.trees import Trees

LESSONS: dict[str, type[WorkbenchLesson] | type[FigureLesson]] = {
    "overfitting": Overfitting,
    "precision-recall": PrecisionRecall,
    "mnist": Mnist,
    "misclassification": Misclassification,
    "cross-validation": CrossValidation,
    "regularity": Regularity,
    "occam": Occam,
    "consistency": Consistency,
    "smoothness": Smoothness,
    "bayes": Bayes,
    "trees": Trees,
    "paradox": Paradox,
}
