"""Growth, pruning and prediction, on arrays."""
