"""A text becomes its length, and a column of 0 and 1 for each of the training rows' commonest words.

This is the bag of words, as in scikit-learn's CountVectorizer(binary=True). In a Dataset a text is only an
index into its Input's `levels`. Each different text is split once, into a sparse matrix, and a split of the
rows then merely counts and picks its columns.
"""

import re
from array import array
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from mdlgui.engine.base.arrays import Array
from mdlgui.engine.base.storable import storable
from mdlgui.engine.data.dataset import Input
from mdlgui.engine.steps.expansions.expansion import Expansion
from mdlgui.engine.steps.step import TrainingRows

# A run of letters and digits; or alone, a Chinese or Japanese character, or a sign that says something.
WORD = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+|[$£€%!?]")
MOST_WORDS, FEWEST_WORDS = 500, 20
MOST_CELLS = 20_000_000  # rows × words. A long table gets fewer words, so that memory stays bounded


class Bag(NamedTuple):
    """`holds` is sparse, (texts + 1, words), and `lengths` (texts + 1,). The last row is the blank text."""

    words: tuple[str, ...]  # sorted
    holds: Any
    lengths: Array


@lru_cache(maxsize=8)
def bag_of(texts: tuple[str, ...]) -> Bag:
    from scipy.sparse import csr_array

    numbers: defaultdict[str, int] = defaultdict(count().__next__)  # in the order that they are met
    found, ends = array("i"), [0]
    for text in (*texts, ""):
        found.extend(map(numbers.__getitem__, set(WORD.findall(text.lower()))))
        ends.append(len(found))
    words = tuple(sorted(numbers))
    place_of = np.argsort(np.fromiter(map(numbers.__getitem__, words), int))
    holds = csr_array((np.ones(len(found), np.int8), place_of[found], ends), (len(texts) + 1, len(words)))
    return Bag(words, holds, np.array([*map(len, texts), 0]))


def word_limits(rows: int, texts: int) -> tuple[int, int]:
    """In how many rows a word must occur, and how many words each of so many text columns may have."""
    fewest_rows = min(max(rows // 100, 2), 5)
    return fewest_rows, max(min(MOST_WORDS, MOST_CELLS // rows) // texts, FEWEST_WORDS)


def common_words(texts: tuple[str, ...], values: Array, columns: int = 1) -> tuple[str, ...]:
    """Among the (rows,) indices into `texts`, the commonest first; equally common ones alphabetically."""
    bag, (fewest_rows, most) = bag_of(texts), word_limits(len(values), columns)
    rows_with_text = np.bincount(values[values >= 0].astype(int), minlength=len(texts) + 1)
    rows_with_word = rows_with_text @ bag.holds
    commonest = np.argsort(-rows_with_word, kind="stable")[:most]
    return tuple(bag.words[place] for place in commonest if rows_with_word[place] >= fewest_rows)


@storable("words")
@dataclass(frozen=True, eq=False)
class Words(Expansion):
    """For each text column: the `texts` that its values index, and the `words` that were learned."""

    title = "the words of a text"
    form = "text"
    texts: tuple[tuple[str, ...], ...]
    words: tuple[tuple[str, ...], ...]

    @classmethod
    def learn(cls, rows: TrainingRows) -> "Words":
        places = cls.places_in(rows.columns)
        texts = tuple(rows.columns.quantities[place].levels for place in places)
        pairs = zip(texts, places, strict=True)
        return Words(places, texts, tuple(common_words(own, rows.x[:, at], len(places)) for own, at in pairs))

    def expand(self, index: int, values: Array) -> Array:
        bag, words = bag_of(self.texts[index]), self.words[index]
        rows = np.nan_to_num(values, nan=-1).astype(int)
        places = np.array([bisect_left(bag.words, word) for word in words], int)
        occurs = np.array(
            [bag.words[at : at + 1] == (word,) for at, word in zip(places, words, strict=True)], bool
        )
        holds = np.zeros((len(rows), len(words)), np.int8)
        holds[:, occurs] = bag.holds[rows][:, places[occurs]].toarray()
        return np.column_stack([np.log1p(bag.lengths[rows]), holds])

    def quantities(self, index: int, item: Input) -> list[Input]:
        words = (Input(f"{item.name} has '{word}'", form="word") for word in self.words[index])
        return [Input(f"{item.name}: log length"), *words]
