"""Which part of a drawing a layer belongs to, going by its name."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class LayerNames:
    """The names to look for. Unnamed layers go to `rest`, or to `behind` if they lie under it."""

    parts: Collection[str]
    separate_prefixes: tuple[str, ...]
    rest: str
    behind: str

    def part(self, label: str) -> str | None:
        """Return the part that a layer's label names, if any.

        "Soft Palate", "soft-palate" and Illustrator's "soft_x5F_palate_1_" are the same name.
        """
        plain = "_".join(re.findall(r"[a-z]+", re.sub(r"_x[0-9a-f]{2}_", "_", label.lower())))
        if plain in self.parts:
            return plain
        return label.strip() if label.strip().lower().startswith(self.separate_prefixes) else None

    def is_separate(self, part: str | None) -> bool:
        return part is not None and part not in self.parts

    def fill_in(self, parts: Sequence[str | None]) -> list[str]:
        """Give a part to each unnamed layer of a stack, which is listed from the bottom."""
        under = parts.index(self.behind) if self.behind in parts else 0
        return [part or (self.behind if at < under else self.rest) for at, part in enumerate(parts)]
