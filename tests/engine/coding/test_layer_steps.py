from mdlgui.engine.analysis.messages import two_part_code
from mdlgui.engine.experiment import DataRef, Experiment, ModelGrid
from mdlgui.engine.run.evaluate import evaluate
from mdlgui.engine.run.study import prepare
from mdlgui.files.sources import load_tables


def test_a_network_that_needs_a_finer_last_layer_still_compresses():
    """With one relative step for both layers, no precision of this network beats sending no model."""
    models = (ModelGrid.of("network", hidden="16", epochs="10"),)
    experiment = Experiment(
        DataRef("builtin:mnist"), subsample=3000, models=models, cv="none", criteria=("cv",)
    )
    code = two_part_code(evaluate(prepare(experiment, *load_tables(experiment))), 0, faithful=False)
    assert code.at(code.best).total < 0.9 * code.no_model_bits
