"""One module for each command, with `add_arguments(parser)` and `run(args, progress)`.

The modules without `run` hold what the commands share.
"""
