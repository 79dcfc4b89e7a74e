"""Give a deck's slides their films, in a time and a memory that suit a long lesson.

python-pptx keeps every film in memory, and walks the whole deck to name each new part. So a slide
is built with tiny placeholders and then set aside. The files take their place as the deck is saved.
"""

import io
import zipfile
from pathlib import Path
from typing import Any

from PIL import Image
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI


class SlidePackage:
    def __init__(self, deck: Any) -> None:
        self._deck, self._placeholder = deck, io.BytesIO()
        Image.new("L", (1, 1)).save(self._placeholder, "JPEG")
        self._files: dict[str, Path] = {}  # by their names in the package
        self._set_aside: list[tuple[Any, Any]] = []  # each slide's entry in the deck, and its part

    def finish_slide(self, slide: Any, name: str, film: Path, poster: Path) -> None:
        """Fill the deck's last slide with a film. Its notes must already be written."""
        deck, tiny = self._deck, self._placeholder.getvalue()
        whole, number = (0, 0, deck.slide_width, deck.slide_height), len(deck.slides)
        slide.shapes.add_movie(io.BytesIO(tiny), *whole, io.BytesIO(tiny), "video/mp4").name = name
        for kind, place, file in (
            (RELATIONSHIP_TYPE.MEDIA, f"media/media{number}.mp4", film),
            (RELATIONSHIP_TYPE.IMAGE, f"media/poster{number}.jpg", poster),
            (RELATIONSHIP_TYPE.NOTES_SLIDE, f"notesSlides/notesSlide{number}.xml", None),
        ):
            slide.part.part_related_by(kind).partname = PackURI(f"/ppt/{place}")
            if file:
                self._files[f"ppt/{place}"] = file
        entry = deck.element.sldIdLst[-1]
        deck.part.rels.pop(entry.rId)
        self._set_aside.append((entry, slide.part))

    def save(self, path: Path) -> None:
        for entry, part in self._set_aside:
            entry.rId = self._deck.part.relate_to(part, RELATIONSHIP_TYPE.SLIDE)
        outline = io.BytesIO()
        self._deck.save(outline)
        with zipfile.ZipFile(outline) as parts, zipfile.ZipFile(path, "w") as package:
            for name in parts.namelist():
                if name in self._files:
                    package.write(self._files[name], name)
                else:
                    package.writestr(name, parts.read(name), zipfile.ZIP_DEFLATED)
