"""Write a fit as the readable table that `core.animation.fit` reads."""

import json
from pathlib import Path

import msgspec

from core.animation.fit import MovementFit
from core.runtime.files import atomic_write

_HEADER = """\
# How real speakers' running speech differs from the textbook's clips. `tonguetip train movement`
# wrote this table from MRI clips of sentences, and docs/sounds.md explains every entry.
"""


def write_fit(fit: MovementFit, path: Path) -> None:
    document = msgspec.to_builtins(fit)
    parts, sounds = document.pop("parts"), document.pop("sounds")
    lines = [_HEADER, *_entries(document), "", "[parts]", *_entries(parts)]
    for name, row in sounds.items():
        lines += ["", f"[sounds.{_text(name)}]", *_entries(row)]
    with atomic_write(path) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")


def _entries(table: dict[str, object]) -> list[str]:
    return [f"{name} = {_text(value)}" for name, value in table.items()]


def _text(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_entries(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_text, value))}]"
    return json.dumps(value, ensure_ascii=False)
