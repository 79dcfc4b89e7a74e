"""Datasets, losses and training for every model. `core.evaluation` measures the results."""
