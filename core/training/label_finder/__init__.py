"""Trains the label finder of `core.rigging.labels`, on synthetic drawings.

The command line and the weights file call this model `lettering`.
"""
