"""The penalties that logistic regression, the perceptron and networks declare alike."""

from mdlgui.engine.parameters import Parameter


def l2_penalty(conversion: str, suggest: str) -> Parameter:
    meaning = "λ in Σ loss + (λ/2)‖w‖², summed over the training rows. Larger values shrink the weights."
    return Parameter(
        "l2", "L2", f"{meaning} {conversion}", 0.0, "float", log=True, simpler="high", suggest=suggest
    )


def l1_penalty(conversion: str, suggest: str) -> Parameter:
    meaning = "λ in Σ loss + λ‖w‖₁, summed over the training rows. Larger values set more weights to zero."
    return Parameter(
        "l1", "L1", f"{meaning} {conversion}", 0.0, "float", log=True, simpler="high", suggest=suggest
    )
