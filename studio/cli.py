"""The `tonguetip` command. It imports only what the chosen command needs."""

import argparse
import atexit
import errno
import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from core.runtime.device import preferred_device
from core.runtime.errors import Cancelled, InputError
from core.runtime.importing import import_quickly
from studio.commands.interruption import interruptible
from studio.commands.terminal import Terminal

COMMANDS = {
    "say": "animate a sound, word or sentence",
    "transfer": "make a picture move as a clip does",
    "detect": "find the articulators in a picture or clip",
    "rig": "cut a picture into layers, or draw it afresh",
    "phones": "show the sounds of a text and their times",
    "lipsync": "make a portrait or face video speak a recording",
    "words": "list minimal pairs, or words that have a sound",
    "new": "start a lesson from a word list",
    "export": "export a lesson",
    "train": "train or fine-tune a model",
    "evaluate": "print a model's figures beside the baselines",
}
READ_TEXT = ("say", "phones")
BAD_INPUT, LEFT_OUT, INTERRUPTED, PIPE_CLOSED = 2, 3, 130, 141


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}; see `{self.prog} --help`.")


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print(f"tonguetip {version('tonguetip')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    """Returns the exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows is otherwise in a code page that has no IPA.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    terminal = Terminal(sys.stderr)
    try:
        if words and words[0] in COMMANDS:
            _run_command(words[0], words[1:], terminal)
            return LEFT_OUT if terminal.left_out else 0
        return _open_window(words)
    except InputError as error:
        terminal.print_line(str(error))
        return BAD_INPUT
    except MemoryError:
        terminal.print_line(
            "The computer ran out of memory; use a smaller picture, clip or --size."
        )
        return BAD_INPUT
    except (KeyboardInterrupt, Cancelled):
        terminal.print_line("Stopped.")
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return PIPE_CLOSED
    except OSError as error:
        if error.errno == errno.ENOSPC:  # of the printed output, or of a temporary copy
            terminal.print_line(
                "A disk is full; free some space where output and temporary files go."
            )
        elif error.filename:
            terminal.print_line(f"Cannot use {error.filename}: {error.strerror}; check the name.")
        else:
            raise
        return BAD_INPUT
    finally:
        terminal.clear()


def _run_command(name: str, words: Sequence[str], terminal: Terminal) -> None:
    # Collecting garbage as the process ends would only keep the user waiting.
    atexit.register(gc.freeze)
    with interruptible(terminal.progress) as progress:
        command = import_quickly(f"studio.commands.{name}")
        parser = _Parser(prog=f"tonguetip {name}", description=f"{COMMANDS[name].capitalize()}.")
        command.add_arguments(parser)
        args = parser.parse_args(_as_text(words) if name in READ_TEXT else words)
        progress.report("Starting", 0)  # where Ctrl-C during those imports takes effect
        with preferred_device(getattr(args, "device", "auto")):
            command.run(args, progress)


def _as_text(words: Sequence[str]) -> list[str]:
    """Put a space before texts such as "-ed" and "-5°C", so that argparse does not take them for
    options. A later "-s" is left alone, since it is more likely a mistaken option."""
    from core.languages.registry import languages

    parts = {part for language in languages() for part in language.orthography.word_parts}
    marked = list(words)
    for index, word in enumerate(words):
        head = re.match(r"-[a-z]+|-\d+[^\d.]", word)
        if head and (head[0][1].isdigit() or head[0] in parts) and (len(word) > 2 or not index):
            marked[index] = f" {word}"
    return marked


def _open_window(words: Sequence[str]) -> int:
    listing = "\n".join(f"  {name:10}{summary}" for name, summary in COMMANDS.items())
    parser = _Parser(
        prog="tonguetip",
        usage="tonguetip [PROJECT]\n       tonguetip COMMAND ...",
        description="A studio for pronunciation animations. With no command, opens its window.",
        epilog=f"commands (each has its own --help):\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("project", metavar="PROJECT", nargs="?", type=Path, help="a lesson to open")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    if words and not words[0].startswith("-") and not os.path.exists(words[0]):  # noqa: PTH110
        raise InputError(
            f'There is no project or command called "{words[0]}"; '
            f"the commands are {', '.join(COMMANDS)}."
        )
    project = parser.parse_args(words).project
    from studio.launch import open_window

    return open_window(project)
