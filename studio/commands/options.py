"""Options that several commands share."""

import re
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from core.runtime.device import DEVICES
from core.runtime.errors import InputError

FPS_RANGE = (1, 240)
SIDE_RANGE = (64, 7680)


def add_output(parser: ArgumentParser, help: str) -> None:
    """`args.out` stays a string, since a path would drop the / that asks for a folder."""
    parser.add_argument("-o", "--out", "--output", metavar="OUT", required=True, help=help)


def add_accent(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--accent",
        choices=("us", "gb"),
        type=str.lower,
        default="us",
        help="General American (the default) or standard southern British",
    )


def add_audio(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--audio",
        metavar="RECORDING",
        type=Path,
        help="follow this recording, or the times in a Praat TextGrid",
    )


def add_device(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--device", choices=DEVICES, default="auto", help="where the detector runs (default auto)"
    )


def number_within(low: float, high: float) -> Callable[[str], float]:
    def parse(text: str) -> float:
        with suppress(ValueError):
            if low <= (number := float(text.replace(",", "."))) <= high:
                return number
        raise ArgumentTypeError(f'"{text}" is not a number from {low:g} to {high:g}')

    return parse


def frame_size(text: str) -> tuple[int, int]:
    from core.render.look import SHAPES

    if text.lower() in SHAPES:
        return SHAPES[text.lower()]
    low, high = SIDE_RANGE
    match = re.fullmatch(r"(\d{1,9}) ?[xX×] ?(\d{1,9})", text.strip())
    if not match or not all(low <= int(side) <= high for side in match.groups()):
        raise ArgumentTypeError(
            f'"{text}" is not {", ".join(SHAPES)} or a size such as 1280x720 '
            f"with sides from {low} to {high}"
        )
    width, height = int(match[1]), int(match[2])
    if max(width, height) > 4 * min(width, height):
        raise ArgumentTypeError(f'"{text}" has one side more than four times the other')
    return width, height


def refuse_overwriting(out: str | Path | None, *inputs: str | Path | None) -> None:
    """Raise if writing `out` would replace an input, under whatever name or link."""
    for source in inputs:
        with suppress(OSError):  # one of them does not exist
            if out and source and Path(out).samefile(source):
                raise InputError(f"{out} is also an input; choose another name for the output.")
