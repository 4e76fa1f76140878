"""What the regression families share: y(x, w) = Σ w_j φ_j(x), fitted by penalised least squares."""
