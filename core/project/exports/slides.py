"""A PowerPoint deck: one item a slide, its video embedded and filling the slide.

python-pptx keeps every video in memory. So the deck is built round tiny stand-ins, and each is
swapped for its file as the deck is copied into place.
"""

import io
import re
import tempfile
import zipfile
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.util import Emu

from core.media.picture import fit_size, flatten, write_png
from core.project.exports.batch import Batch, Place
from core.project.exports.options import ExportOptions
from core.project.lesson import Item
from core.project.scenes import item_take
from core.project.speaking import transcription
from core.project.staging import stage_for
from core.project.takes import Take
from core.runtime.files import replacing

LONGEST_SIDE = 12_192_000  # in EMU: the 13 1/3 inches of PowerPoint's own wide slide
TITLE_ONLY = 5  # among the layouts of python-pptx's template
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_slides(batch: Batch, out: Path, options: ExportOptions) -> None:
    lesson = batch.lesson
    deck = _empty_deck(batch)
    with replacing(out) as draft, tempfile.TemporaryDirectory() as folder:

        def take(item: Item) -> Take:
            return item_take(lesson, item, progress=batch.progress)

        def write(place: Place, take: Take) -> tuple[Place, Path, Path | None]:
            poster = Path(folder, f"{place.number}.png")
            write_png(flatten(take.picture()), poster)
            moves = place.item.kind != "title"
            return (
                place,
                poster,
                batch.write(take.scene, poster.with_suffix(".mp4")) if moves else None,
            )

        files: dict[bytes, Path] = {}

        def stand_in(path: Path) -> io.BytesIO:
            tiny = io.BytesIO()
            Image.new("RGB", (1, 1), len(files)).save(tiny, "PNG")
            files[tiny.getvalue()] = path
            return io.BytesIO(tiny.getvalue())

        with closing(batch.each_written(take, write)) as written:
            for place, poster, film in written:
                ipa = transcription(lesson, place.item)
                _add_slide(
                    deck, place.item, ipa, stand_in(poster), stand_in(film) if film else None
                )
        _copy(deck, files, draft)


def _empty_deck(batch: Batch) -> Any:
    deck, lesson = Presentation(), batch.lesson
    width, height = fit_size(stage_for(lesson).size, (LONGEST_SIDE, LONGEST_SIDE))
    across, down = width / (deck.slide_width or 1), height / (deck.slide_height or 1)
    deck.slide_width, deck.slide_height = Emu(width), Emu(height)
    # The template is 4:3, and a teacher's own added slides should fit too.
    boxes = [
        (shape, shape.left, shape.top, shape.width, shape.height)
        for page in (deck.slide_master, *deck.slide_layouts)
        for shape in page.placeholders
    ]
    for shape, left, top, wide, tall in boxes:
        shape.left, shape.width = round(left * across), round(wide * across)
        shape.top, shape.height = round(top * down), round(tall * down)
    about = deck.core_properties
    about.title = _plain(lesson.title)[:255]
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _add_slide(
    deck: Any, item: Item, ipa: str, poster: io.BytesIO, film: io.BytesIO | None
) -> None:
    """The title lies under the picture, for the outline view and for screen readers."""
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
    slide.shapes.title.text = _plain(item.label)
    whole = 0, 0, deck.slide_width, deck.slide_height
    if film:
        shape = slide.shapes.add_movie(film, *whole, poster, "video/mp4")
    else:
        shape = slide.shapes.add_picture(poster, *whole)
    shape.name = _plain(item.label)
    notes = "\n".join(filter(None, (item.label, ipa, item.note)))
    slide.notes_slide.notes_text_frame.text = _plain(notes)


def _plain(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)


def _copy(deck: Any, files: dict[bytes, Path], path: Path) -> None:
    outline = io.BytesIO()
    deck.save(outline)
    with zipfile.ZipFile(outline) as parts, zipfile.ZipFile(path, "w") as package:
        for name in parts.namelist():
            if (data := parts.read(name)) in files:
                package.write(files[data], name)
            else:
                package.writestr(name, data, zipfile.ZIP_DEFLATED)
