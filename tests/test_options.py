"""An option is declared once, and everything else agrees with that declaration."""

import argparse
import inspect

import pytest

import mdlgui
from mdlgui.cli.options import add_experiment_options, experiment_changes
from mdlgui.engine.experiment import OPTIONS, Experiment
from mdlgui.engine.fitting.shared_parameters import parameters_of
from mdlgui.engine.models import FAMILIES
from mdlgui.files.lessons.settings import changed


def test_select_takes_and_explains_every_option_with_its_default():
    parameters = inspect.signature(mdlgui.select).parameters
    for name in OPTIONS.keys() - {"split_column"}:  # Python has `test` for that
        assert (parameters[name].default or None) == (OPTIONS[name].default or None)
        assert name in mdlgui.select.__doc__


@pytest.mark.parametrize("name", [name for name, option in OPTIONS.items() if option.metavar])
def test_a_lesson_and_the_command_line_read_a_value_alike(name):
    text = {"missing_codes": "age=9", "columns": "b=a+1", "levels": "a=S,M", "prior": "1,2"}.get(name, "3")
    add_experiment_options(parser := argparse.ArgumentParser())
    typed = experiment_changes(parser.parse_args([OPTIONS[name].flag, text]))
    assert changed(Experiment(), [(name.replace("_", "-"), text)]) == Experiment(**typed) != Experiment()


def test_no_option_hides_a_models_parameter_from_lessons():
    assert not OPTIONS.keys() & {p.name for family in FAMILIES.values() for p in parameters_of(family)}
