from mdlgui.engine.analysis.neighbourhood import slice_through
from mdlgui.engine.experiment import Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_tables


def test_slices_are_sorted_and_hold_the_other_parameters_still():
    grids = (ModelGrid.of("knn", k="1,2"), ModelGrid.of("polynomial", degree="3,1,2", l2="1,0,0.1"))
    experiment = Experiment(models=grids, criteria=("cv",))
    results = evaluate(prepare(experiment, *load_tables(experiment)))
    degree, l2 = results.sweeps[1]
    positions = [(c.params.get("degree"), c.params.get("l2")) for c in results.candidates]
    start = positions.index((2, 0.1))

    assert [positions[at] for at in slice_through(results, start, degree)] == [(1, 0.1), (2, 0.1), (3, 0.1)]
    assert [[positions[at] for at in row] for row in slice_through(results, start, l2, degree)] == [
        [(d, penalty) for d in (1, 2, 3)] for penalty in (0, 0.1, 1)
    ]
