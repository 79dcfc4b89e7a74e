"""Run the `tonguetip` command in this process."""

import io
from contextlib import redirect_stderr

from studio.cli import main


def tonguetip(*arguments):
    """Run the command, which must succeed, and return its warnings."""
    with redirect_stderr(io.StringIO()) as messages:
        status = main([str(argument) for argument in arguments])
    assert status == 0, messages.getvalue()
    return [line for line in messages.getvalue().splitlines() if line.startswith("Warning")]
