"""Datasets, losses, the training loop and evaluation."""
