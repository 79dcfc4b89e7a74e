"""`tonguetip phones`: show a text's sounds and when each is said."""

import argparse
import json
from pathlib import Path

from core.animation.timing import plan_timeline
from core.runtime.progress import Progress


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", help="English, /IPA/ or {ARPABET}")
    parser.add_argument("--from", dest="source", type=Path, help="a file with one text a line")
    parser.add_argument("--json", action="store_true", help="print the timeline as JSON")
    parser.add_argument("--accent", choices=("us", "gb"), default="us")


def run(args: argparse.Namespace, progress: Progress) -> None:
    print(json.dumps(plan_timeline(args.text, args.accent).to_json()))
