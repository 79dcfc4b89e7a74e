"""Timings of the product, each run as `python -m benchmarks.NAME`."""

import core  # noqa: F401  It sets the environment that numpy reads on import.
