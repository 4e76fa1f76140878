"""The registry of criteria other than cross-validation, in the order they are computed and shown.

`criterion.py` says what they have in common, and each module gives its own idea, formula and source.
The two real codes import `coding/` only when they are computed, so that the window need not wait for it.
"""

from mdlgui.engine.criteria.asymptotic import Asymptotic
from mdlgui.engine.criteria.criterion import Criterion
from mdlgui.engine.criteria.evidence import Evidence
from mdlgui.engine.criteria.information import Aic, Aicc, Bic
from mdlgui.engine.criteria.least_squares import AdjustedRSquared, MallowsCp
from mdlgui.engine.criteria.prequential import Prequential
from mdlgui.engine.criteria.textbook import Textbook
from mdlgui.engine.criteria.two_part import TwoPart

CRITERIA: dict[str, Criterion] = {
    criterion.name: criterion
    for criterion in (
        Aic(),
        Aicc(),
        Bic(),
        TwoPart(),
        Evidence(),
        Textbook(),
        Asymptotic(),
        Prequential(),
        MallowsCp(),
        AdjustedRSquared(),
    )
}
