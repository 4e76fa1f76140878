"""Text stays text wherever it is written, and what is past a limit is refused before any work."""

import io
import runpy
import sys

import psutil
import pytest

from mdlgui.cli import main


def test_labels_that_differ_by_an_apostrophe_stay_apart_in_the_script(tmp_path):
    labels = ["=A", "'=A", "''=A", "-1", "'-1"]
    rows = [f'{row},"{labels[row % 4]}","{labels[row % 5]}"' for row in range(30)]
    (tmp_path / "a.csv").write_text("\n".join(['x,"\'=t","=t"', *rows]))
    options = ["--target", "=t", "--model", "naive-bayes", "--cv", "none", "--criteria", "cv"]
    assert main(["select", str(tmp_path / "a.csv"), *options, "--script", str(tmp_path / "s.py")]) == 0
    found = runpy.run_path(str(tmp_path / "s.py"))
    assert found["y"].tolist()[:5] == labels and found["X"].iloc[:4, -1].tolist() == labels[:4]


@pytest.mark.parametrize("name", ["sklearn.py", "pandas.py", "random.py"])
def test_a_script_cannot_take_the_name_of_a_module(tmp_path, capsys, name):
    assert main(["select", "builtin:sine", "--script", str(tmp_path / name)]) == 2
    out, err = capsys.readouterr()
    assert out == "" and f"my_{name}" in err and list(tmp_path.iterdir()) == []


def test_redirected_output_is_utf8_under_any_code_page(monkeypatch):
    files = {name: io.TextIOWrapper(io.BytesIO(), "cp1252") for name in ("stdout", "stderr")}
    for name, file in files.items():
        monkeypatch.setattr(sys, name, file)
    assert main(["select", "builtin:sine", "--model", "linear", "l2=0,1", "--criteria", "cv"]) == 0
    assert main(["select", "builtin:sine", "--target", "λ"]) == 2
    for file in files.values():
        file.flush()
        assert "λ" in file.buffer.getvalue().decode("utf-8")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--prior 1e308,1e308", "between 1e-100 and 1e100"),
        ("--prior 1e-308,1", "between 1e-100 and 1e100"),
        ("--bits-per-weight 1e308", "at most 1e100"),
        ("--model network hidden=4," + "x".join(["2"] * 3000), "3,000 hidden layers, and the limit is 100"),
    ],
    ids=["large prior", "small prior", "bits", "layers"],
)
def test_values_past_a_limit_are_refused(capsys, options, words):
    assert main(["select", "builtin:sine", *options.split()]) == 2
    assert words in capsys.readouterr().err


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("prior", ["1e100,1e100", "1e-100,1e100", "1e100,1e-100", "1e-100,1e-100"])
def test_priors_at_the_limits_give_no_raw_warning(prior):
    assert main(["select", "builtin:sine", "--cv", "none", "--criteria", "evidence", "--prior", prior]) == 0


@pytest.mark.skipif(sys.platform != "linux", reason="other systems set no such limit")
def test_the_memory_check_respects_a_limit_on_the_process(capsys):
    process = psutil.Process()
    usual = process.rlimit(psutil.RLIMIT_AS)
    process.rlimit(psutil.RLIMIT_AS, (process.memory_info().vms + 300_000_000, usual[1]))
    try:
        status = main(["select", "builtin:sine", "--model", "network", "hidden=3000x3000", "epochs=1"])
    finally:
        process.rlimit(psutil.RLIMIT_AS, usual)
    assert status == 2 and "0.3 GB is free" in capsys.readouterr().err
