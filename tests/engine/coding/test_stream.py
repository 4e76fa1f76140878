"""Each elementary code reads back what was written, in the bits that it counts."""

import math

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import norm

from mdlgui.engine.coding.integers import integer_bits, read_integers, write_integers
from mdlgui.engine.coding.labels import best_gain, read_labels, write_labels
from mdlgui.engine.coding.recording import Recording, find_recording
from mdlgui.engine.coding.residuals import read_residuals, write_residuals
from mdlgui.engine.coding.stream import Reader, Writer, frequencies
from mdlgui.engine.coding.targets import Alphabet, read_plain, write_plain


def sent(write):
    """A Reader of what `write(writer)` wrote, and its bits."""
    counter, writer = Writer(), Writer(coding=True)
    write(counter)
    write(writer)
    stream = writer.finish()
    assert writer.bits == pytest.approx(counter.bits)
    assert counter.bits - 8 <= 8 * len(stream) <= counter.bits * 1.0002 + 40
    return Reader(stream), counter.bits


@given(st.integers(0, 2**59), st.integers(-(2**58), 2**58), st.text(), st.lists(st.booleans(), min_size=1))
def test_numbers_text_and_subsets(natural, signed, text, members):
    def write(writer):
        writer.natural(natural)
        writer.signed(signed, 3)
        writer.text(text)
        writer.subset(np.array(members))
        writer.decimal(0.0012345)

    reader, _ = sent(write)
    assert (reader.natural(), reader.signed(3), reader.text()) == (natural, signed, text)
    assert (reader.subset(len(members)).tolist(), reader.decimal()) == (members, 0.00123)


def test_order_0_has_the_lengths_of_elias_gamma():
    assert [sent(lambda w, n=n: w.natural(n - 1))[1] for n in (1, 2, 3, 4, 7, 8, 17)] == [1, 3, 3, 5, 5, 7, 9]


def test_the_coder_uses_exactly_our_frequencies():
    counts = frequencies(np.array([1.0, 0.0, 1e-7, 3.0]))
    assert counts.sum() == 2**24 and counts.min() == 1
    _, bits = sent(lambda writer: writer.symbols(np.array([1, 2] * 500), counts))
    assert bits == pytest.approx(500 * (48 - math.log2(counts[2])))


@given(
    st.lists(st.integers(-3, 3) | st.integers(-(2**49), 2**49), min_size=1), st.sampled_from([(), (1, 4, 90)])
)
def test_weights(values, neighbours):
    reader, bits = sent(lambda writer: write_integers(writer, np.array(values), neighbours))
    assert read_integers(reader, len(values), neighbours).tolist() == values
    if not neighbours:
        assert integer_bits(np.array([[*values, 0, 0]]), np.array([len(values)]))[0] == pytest.approx(bits)


def test_zeros_are_cheap_and_cheaper_still_in_patches():
    image = np.zeros((100, 100), int)
    image[20:40, 30:50] = 1
    alone, together = (
        sent(lambda w, near=near: write_integers(w, image, near))[1] for near in ((), (1, 100))
    )
    assert alone == pytest.approx(10_000 * 0.2423 + 400, rel=0.01)  # the entropy of 4%, and the signs
    assert together < alone / 10


@pytest.mark.parametrize(
    ("values", "recording"),
    [
        ([18.5, 21, 9.5], Recording(1, 5)),
        ([0.1234, -2.5, 0.0001], Recording(4)),
        ([3000, 12000, -5000], Recording(0, 1000)),
        ([0.25, 0.5, 1.75, 3.5, 2.25, 1 / 3], Recording(2, 25)),
        ([1.1, 2.2, 0.3, 4.4, 5.1, 0.1 + 0.2, 7.7, 1.3, 2.9, 3.1, 1e90], Recording(1)),
        ([1.5e-9, 2.5e-9, 1.1e-9], Recording(10)),
    ],
)
def test_the_recorded_precision_is_found(values, recording):
    assert find_recording(np.array(values, float)) == recording


@given(st.lists(st.floats(-1e100, 1e100) | st.decimals(-99, 99, places=2).map(float), min_size=1))
@example([5e-324, 0.0, -5e-324])
@example([1e100, 3e99, -1e100])
def test_any_numbers_come_back(values):
    y = np.array(values)
    reader, bits = sent(lambda writer: write_plain(writer, y, Alphabet.of(y, 0)))
    assert read_plain(reader, len(y), 0).tolist() == values
    assert bits < 200 + 118 * len(y)


@pytest.mark.parametrize("sigma", [1.5, 9, 300, 1e9])
def test_residuals_cost_what_the_gaussian_says(sigma):
    random = np.random.default_rng(1)
    predictions = random.uniform(-50, 50, 3000) * sigma
    cells = np.rint(predictions + random.normal(0, sigma, 3000)).astype(np.int64)
    reader, bits = sent(lambda writer: write_residuals(writer, cells, predictions))
    assert (read_residuals(reader, predictions) == cells).all()
    ideal = -np.log2(
        norm.cdf(cells + 0.5, predictions, sigma) - norm.cdf(cells - 0.5, predictions, sigma)
    ).sum()
    assert bits == pytest.approx(ideal, abs=25)


def test_an_outlier_costs_only_itself():
    cells = np.rint(np.random.default_rng(2).normal(0, 20, 500)).astype(np.int64)
    _, clean = sent(lambda writer: write_residuals(writer, cells, np.zeros(500)))
    cells[7] = 10**12
    reader, bits = sent(lambda writer: write_residuals(writer, cells, np.zeros(500)))
    assert (read_residuals(reader, np.zeros(500)) == cells).all()
    assert bits < clean + 120


@pytest.mark.parametrize("sharpening", [1, 64, 1 / 64])
def test_the_gain_undoes_wrong_confidence(sharpening):
    random = np.random.default_rng(3)
    shares = random.dirichlet(np.ones(4), 4000)
    labels = (random.random((4000, 1)) > shares.cumsum(axis=1)).sum(axis=1)
    scores = np.log(shares) * sharpening
    assert best_gain(labels, scores) == pytest.approx(-8 * math.log2(sharpening), abs=1)
    reader, bits = sent(lambda writer: write_labels(writer, labels, scores))
    assert (read_labels(reader, scores) == labels).all()
    assert bits == pytest.approx(-np.log2(shares[np.arange(4000), labels]).sum(), abs=20)
