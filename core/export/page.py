"""One self-contained HTML page for students: it needs no network and no other file."""

import base64
import hashlib
import io
import string
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import jinja2
from PIL import Image

from core.export.batch import ExportBatch, NumberedItem, draft_with_folder
from core.export.formats import at_most
from core.export.options import ExportOptions
from core.lesson.lesson import Item, Lesson, PatternStep
from core.media.picture import Picture, flatten, resize, size_of, to_rgba
from core.media.typeface import FONT_FILE
from core.pipeline.appearance import look_of, picture_of, stage_for
from core.pipeline.scenes import item_take
from core.pipeline.takes import Take
from core.pipeline.utterances import transcription
from core.render.look import colours_of

HERE = Path(__file__).parent
POSTER_SIDE, PICTURE_SIDE = 960, 216
MOST_FPS = 60  # the highest frame rate that every mobile phone plays

Versions = dict[str, tuple[Take, float]]  # each video's take and frame rate


@dataclass(frozen=True)
class PageItem:
    """Pictures and videos are data URLs. A title card has no videos."""

    label: str
    ipa: str
    note: str
    picture: str
    poster: str
    videos: dict[str, str]


def write_page(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    """The page is written item by item, so only a few videos are ever in memory."""
    appearance = replace(batch.lesson.appearance, logo=None)
    lesson = replace(batch.lesson, appearance=appearance)
    size = stage_for(lesson).size
    title = lesson.title or out.stem
    letters = set(string.printable + title)

    def takes(item: Item) -> tuple[PageItem, Versions]:
        picture = _picture(picture_of(item.picture))
        ipa = transcription(lesson, item, batch.progress)
        card = PageItem(item.label, ipa, item.note, picture, "", {})
        letters.update(card.label + card.ipa + card.note)
        plain = replace(item, note="", picture=None)  # the page shows these itself
        return card, {
            name: (item_take(own, plain, steps=steps, progress=batch.progress), own.appearance.fps)
            for name, (own, steps) in _versions(lesson, item).items()
        }

    with draft_with_folder(out) as (draft, folder):

        def write(entry: NumberedItem, made: tuple[PageItem, Versions]) -> PageItem:
            card, versions = made
            videos = {}
            for name, (take, fps) in versions.items():
                film = batch.write(take.scene, folder / f"{entry.number}.mp4", fps)
                videos[name] = _data_url(film.read_bytes(), "video/mp4")
                film.unlink()
            poster = (
                _picture(flatten(versions["normal"][0].picture()), POSTER_SIDE) if videos else ""
            )
            return replace(card, poster=poster, videos=videos)

        with closing(batch.each_written(takes, write)) as cards, draft.open("wb") as file:
            for piece in _page(batch, title, size, cards, letters):
                file.write(piece.encode())


def _versions(lesson: Lesson, item: Item) -> dict[str, tuple[Lesson, tuple[PatternStep, ...]]]:
    """The "normal" video has twice the frame rate, so that it stays smooth at half speed."""
    if item.kind == "title":
        return {}
    fine = replace(lesson.appearance, fps=min(2 * lesson.appearance.fps, MOST_FPS))
    drill = {"drill": (lesson, item.pattern)} if set(item.pattern) - {"normal", "slow"} else {}
    return {"normal": (replace(lesson, appearance=fine), ("normal",)), **drill}


def _page(
    batch: ExportBatch,
    title: str,
    size: tuple[int, int],
    cards: Iterator[PageItem],
    letters: set[str],
) -> Iterator[str]:
    look = look_of(batch.lesson.appearance)
    colours, script = colours_of(look), (HERE / "page.js").read_text("utf-8")
    template = jinja2.Template(
        (HERE / "page.html.jinja").read_text("utf-8"), autoescape=True, trim_blocks=True
    )
    return template.generate(
        title=title,
        size=size,
        cards=cards,
        logo=_picture(look.logo),
        ground=colours.ground.name() if colours.ground.alpha() else "#ffffff",
        ink=colours.ink.name(),
        highlight=colours.highlight.name(),
        font=lambda: _font(letters),  # called after the last item, when all letters are known
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _data_url(data: bytes, kind: str) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _picture(picture: Picture | None, side: int = PICTURE_SIDE) -> str:
    if picture is None:
        return ""
    encoded = io.BytesIO()
    small = resize(picture, at_most(size_of(picture), side))
    Image.fromarray(to_rgba(small)).save(encoded, "WEBP", quality=82, method=0)
    return _data_url(encoded.getvalue(), "image/webp")


def _font(letters: set[str]) -> str:
    """Embed the letters in use, so that the IPA does not depend on the reader's fonts."""
    from fontTools import subset

    choices = subset.Options(
        flavor="woff", layout_features=["ccmp", "mark", "mkmk"], name_IDs=["*"]
    )
    encoded = io.BytesIO()
    with subset.load_font(str(FONT_FILE), choices) as typeface:
        subsetter = subset.Subsetter(choices)
        subsetter.populate(text="".join(letters))
        subsetter.subset(typeface)
        subset.save_font(typeface, encoded, choices)
    return _data_url(encoded.getvalue(), "font/woff")
