"""Growing, pruning and applying decision trees, for the tree and AdaBoost families."""
