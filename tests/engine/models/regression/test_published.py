"""Published results, through the command line."""

import json

import numpy as np
import pytest

from mdlgui.cli import main

close = np.testing.assert_allclose


@pytest.fixture
def select(capsys):
    def run(path, options):
        assert main(["select", str(path), *options.split(), "--criteria", "cv", "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_auto_leave_one_out(select, real_data):
    found = select(
        real_data / "Auto.csv", "--target mpg --features horsepower --model polynomial degree=1..10 --cv loo"
    )
    expected = [
        24.23151,
        19.24821,
        19.33498,
        19.42443,
        19.03321,
        18.97864,
        18.83305,
        18.96115,
        19.06863,
        19.49093,
    ]
    close([candidate["validation"] for candidate in found["candidates"]], expected, atol=5e-6)


@pytest.mark.parametrize("weights", [[0.19], [0.82, -1.27], [0.31, 7.99, -25.43, 17.37]])
def test_bishops_weights(select, real_data, weights):
    found = select(
        real_data / "curvefitting.txt", f"--transpose --model polynomial degree={len(weights) - 1} --cv none"
    )
    close(found["selected"]["coefficients"], weights, atol=5e-3)


def test_prostate(select, real_data):
    found = select(real_data / "prostate.data", "--target lpsa --model linear --cv none")
    close(found["selected"]["test"]["error"], 0.521, atol=5e-4)


@pytest.mark.parametrize("name", ["Norris", "Filip", "Wampler1", "Wampler5", "Longley"])
def test_nist_to_eight_digits(select, real_data, name):
    manifest = {entry["file"]: entry for entry in json.loads((real_data / "manifest.json").read_text())}
    certified = [float(value) for value in manifest[f"{name}.dat"]["certified"]["coefficients"].values()]
    model = "linear" if name == "Longley" else f"polynomial degree={len(certified) - 1}"
    found = select(real_data / f"{name}.dat", f"--target y --task regression --model {model} --cv none")
    close(found["selected"]["coefficients"], certified, 1e-8)
