"""`python -m studio` is the `tonguetip` command."""

import sys

from studio.cli import main

sys.exit(main())
