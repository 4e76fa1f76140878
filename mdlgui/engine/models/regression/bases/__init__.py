"""The basis functions φ_j that a regression family is linear in."""
