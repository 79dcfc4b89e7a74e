"""Write the page as one HTML file."""

import base64
import hashlib
import shutil
import string
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import IO, Any

import jinja2
from lucide import lucide_icon
from markupsafe import Markup

from core.export.batch import ExportBatch, FinishedItem
from core.export.item_jobs import ItemJob, Recipe, Value
from core.export.options import ExportOptions
from core.export.page.embedding import font_url, picture_url
from core.export.page.guides import GuideBook, PageStep, prepare_steps
from core.export.page.items import PageItem, prepare_item
from core.export.page.theme import theme_of
from core.languages.registry import inventory
from core.lesson.lesson import Lesson
from core.pipeline.appearance import look_of
from core.render.look import colours_of
from core.render.panels import INSETS
from core.runtime.files import draft_with_folder

WEB = Path(__file__).parent / "web"
# They are joined into one script, in which each may use the names of the others.
SCRIPTS = (
    "elements", "lms", "progress", "player", "layout", "stage", "words", "watch", "how",
    "microphone", "record", "quiz", "result", "contents", "keys", "app",
)  # fmt: skip
STYLES = ("base", "layout", "stage", "words", "controls", "result")
FRAME_HEIGHT = 0.6  # as a share of its width, which leaves the side view square
OWN_LETTERS = string.printable + "–’“”·…ˈˌ"


def write_page(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    with draft_with_folder(out) as (draft, folder), draft.open("wb") as file:
        write_page_into(file, batch, folder)


def write_page_into(file: IO[bytes], batch: ExportBatch, folder: Path, lms: bool = False) -> None:
    """Write item by item, so that only a few videos are ever in memory. They pass through `folder`.

    With `lms`, the page reports to the course that it is opened in.
    """
    book, letters = GuideBook(), set(OWN_LETTERS + title_of(batch))
    # With all of the accent's sounds, one cached font usually outlasts a change of words.
    letters.update(*(sound.printed for sound in inventory(batch.lesson.speech.accent)))

    def with_guides(finished: FinishedItem[PageItem]) -> PageItem:
        def steps_of(side: int) -> tuple[PageStep, ...]:
            recipe = partial(_with_views_only, partial(prepare_steps, side))
            return batch.finish(finished, recipe, tuple[PageStep, ...], folder / "steps")

        shutil.rmtree(finished.folder)
        item = replace(finished.value, guides=book.numbered(finished.value.guides, steps_of))
        letters.update(_letters_of(item))
        return item

    recipe = partial(_with_views_only, prepare_item)
    with closing(batch.each_finished(recipe, PageItem, folder)) as items:
        for piece in _page(batch, map(with_guides, items), letters, lms):
            file.write(piece.encode())


def title_of(batch: ExportBatch) -> str:
    return batch.lesson.title or batch.out.stem


def _with_views_only(recipe: Recipe[Value], job: ItemJob) -> Callable[[], Value]:
    return recipe(replace(job, lesson=_views_only(job.lesson).shown_for(job.item)))


def _views_only(lesson: Lesson) -> Lesson:
    """The lesson with frames that hold no words, and whose shape suits the views."""
    look = lesson.appearance
    width = max(look.size)
    height = 2 * round(FRAME_HEIGHT * width / 2)
    has_tiles = look.view == "both" or look.shown_cues & INSETS.keys()
    look = replace(
        look,
        size=(width if has_tiles else height, height),
        captions=False,
        logo=None,
        ground=look.ground if colours_of(look).ground.alpha() else None,
    )
    return replace(lesson, appearance=look)


def _letters_of(item: PageItem) -> str:
    texts = [item.label, item.ipa, item.note]
    for guide in item.guides:
        texts += guide.heading, guide.practice, *(step.text for step in guide.steps)
    for said in item.utterances:
        texts += (
            said.text,
            said.heading,
            said.outline,
            *(s.symbol + s.description for s in said.sounds),
        )
        texts += (word.spelling + "".join(text for text, _ in word.pieces) for word in said.words)
    return "".join(texts)


def _player_data(item: PageItem) -> dict[str, Any]:
    """All but the videos, posters and picture, which the page's elements already hold."""
    data = asdict(replace(item, picture=""))
    for utterance in data["utterances"]:
        del utterance["video"], utterance["poster"]
    for guide in data["guides"]:
        del guide["key"]
    return data


def _page(
    batch: ExportBatch, items: Iterator[PageItem], letters: set[str], lms: bool
) -> Iterator[str]:
    lesson = batch.lesson
    look = look_of(lesson.appearance)
    script = "\n".join((WEB / f"{name}.js").read_text("utf-8") for name in SCRIPTS)
    script = f'(() => {{\n"use strict";\n{script}}})();'
    loader = jinja2.FileSystemLoader(WEB)
    templates = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    templates.globals["icon"] = lambda name: Markup(lucide_icon(name))
    # Progress is kept by item number, so it belongs to exactly these items.
    labels = repr([lesson.id, *(item.label for item in lesson.items)])
    settings = {
        "id": hashlib.sha256(labels.encode()).hexdigest()[:12],
        "slow": lesson.speech.slow,
        "hold": lesson.speech.hold,
        "font": look.font,
        "dark": colours_of(look).dark,
        "lms": lms,
    }
    return templates.get_template("page.html.jinja").generate(
        title=title_of(batch),
        items=items,
        data_of=_player_data,
        settings=settings,
        logo=picture_url(look.logo),
        theme=theme_of(look),
        style="\n".join((WEB / f"{name}.css").read_text("utf-8") for name in STYLES),
        # This is called after the last item, when all letters are known.
        font=lambda: batch.cache.text_of(partial(font_url, letters)),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
