"""The parts of Inspect for forests, boosting, support vector machines and discriminants."""
