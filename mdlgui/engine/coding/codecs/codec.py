"""What a codec is: the way from one kind of fitted model to the Quantiser that a two-part message sends."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.monitor import Monitor
from mdlgui.engine.base.parameters import Params
from mdlgui.engine.coding.codecs.basis import Orthonormal, orthonormalise
from mdlgui.engine.coding.codecs.frame import Frame
from mdlgui.engine.coding.codecs.hypothesis import Quantiser
from mdlgui.engine.coding.codecs.layers import Source, source_of
from mdlgui.engine.coding.codecs.terms import Terms
from mdlgui.engine.coding.codecs.trees import Outline, outline_of
from mdlgui.engine.coding.sender import Sender
from mdlgui.engine.data.dataset import Dataset
from mdlgui.engine.fitting.family import Family
from mdlgui.engine.fitting.pipeline import Pipeline, output_blocks
from mdlgui.engine.models.trees.nodes import Nodes

M = TypeVar("M")

TRIES = 14  # precisions that a search counts in full


class SharedEncoding:
    """What the messages for one family's fits have in common: Frames, orthonormal bases, boosted trees."""

    def __init__(self, sender: Sender, family: Family, monitor: Monitor) -> None:
        self.sender, self.family, self.monitor = sender, family, monitor
        self._frames: dict[bytes, Frame] = {}
        self._basis: Orthonormal | None = None
        self._sources: dict[tuple[Frame, bool], Source] = {}
        self._voters: dict[Nodes, tuple[Outline, Array]] = {}

    def frame(self, fit: Pipeline) -> Frame:
        data, sources = self.sender.data, fit.columns.source
        if (key := sources.tobytes()) not in self._frames:
            kept = np.bincount(sources, minlength=len(data.inputs)) > 0
            self._frames[key] = Frame(data, self.sender.scale, kept)
        return self._frames[key]

    def basis(self, frame: Frame, terms: Terms) -> Orthonormal:
        """The last one serves again if it holds these terms, so ask for the largest of a nest first."""
        last = self._basis
        if not (
            last
            and last.frame is frame
            and last.terms.series == terms.series
            and last.terms.count >= terms.count
        ):
            last = self._basis = orthonormalise(frame, terms, self.monitor)
        return last

    def predictions(self, fits: Sequence[Pipeline]) -> Array:
        """(fits, rows) outputs."""
        blocks = output_blocks(self.family, fits, self.sender.data.x, 0, self.monitor)
        return self.sender.alphabet.as_outputs(np.hstack([block for _, block in blocks]))

    def source(self, frame: Frame, strokes: bool = False) -> Source:
        if (frame, strokes) not in self._sources:
            self._sources[frame, strokes] = source_of(frame, strokes, self.monitor)
        return self._sources[frame, strokes]

    def voter(self, nodes: Nodes, frame: Frame) -> tuple[Outline, Array]:
        if nodes not in self._voters:
            outline, leaves = outline_of(nodes, nodes.left < 0, frame.x, self.monitor)
            self._voters[nodes] = outline, nodes.value[leaves].argmax(axis=1)
        return self._voters[nodes]


@dataclass
class Workload:
    """A forecast being added up. `shared` holds the seconds of work that several fits have in common."""

    data: Dataset
    shared: dict[object, float] = field(default_factory=dict)

    @property
    def counting(self) -> float:
        """Seconds to count the targets' bits under one rounded model."""
        return 4e-4 + self.data.rows * (6e-8 * len(self.data.classes) or 3e-8)

    def share(self, key: object, seconds: float) -> None:
        self.shared[key] = max(self.shared.get(key, 0.0), seconds)


class Codec(ABC, Generic[M]):
    """Each method gets the model, and the `fit` that holds it with its preprocessing."""

    @abstractmethod
    def quantiser(self, model: M, fit: Pipeline, params: Params, shared: SharedEncoding) -> Quantiser:
        """Raises InputError if this model has no two-part code."""

    @abstractmethod
    def seconds(self, model: M, fit: Pipeline, workload: Workload) -> float:
        """How long the search for its best precision takes, to a factor of about three."""

    def terms(self, model: M, fit: Pipeline, params: Params, shared: SharedEncoding) -> Terms | None:
        """Those of a model that is sent in an orthonormal basis."""
        return None
