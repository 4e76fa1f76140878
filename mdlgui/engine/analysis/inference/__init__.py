"""Classical inference for unpenalised fits: standard errors, tests and confidence bands."""
