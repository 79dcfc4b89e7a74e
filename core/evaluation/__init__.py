"""Measures the models and methods.

Each `tonguetip evaluate MODEL` is the module or package of that name here; `lawdnet-closures` and
`lawdnet-ablations` are in `lawdnet`. Evaluation may import `core.training`, but not the reverse.
"""
