"""A PowerPoint deck: a title slide, then one item a slide, with its video filling the slide."""

import io
import re
from collections.abc import Callable
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from PIL import Image
from pptx import Presentation
from pptx.dml.color import RGBColor
from pptx.enum.text import MSO_ANCHOR
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml.ns import qn
from pptx.util import Emu, Pt
from PySide6.QtGui import QColor

from core.export.batch import ExportBatch, FinishedItem
from core.export.item_jobs import ItemJob
from core.export.options import ExportOptions
from core.export.scene_files import write_take
from core.export.slide_package import SlidePackage
from core.lesson.lesson import Item, Lesson, Utterance
from core.media.box import Box
from core.media.picture import WHITE, Picture, encode_png, fit_size, flatten, size_of, to_rgba
from core.pipeline.appearance import frame_size, look_of, picture_of
from core.pipeline.guides import key_sounds
from core.pipeline.scenes import item_take
from core.pipeline.utterances import transcription
from core.render.layout import centre_in, split_columns, split_rows
from core.render.look import Look, colours_of, rgba
from core.render.text import fitted_size
from core.runtime.files import draft_with_folder
from core.runtime.progress import Progress

LONGEST_SIDE = 12_192_000  # in EMU: the 13 1/3 inches of PowerPoint's own wide slide
SHORTEST_SIDE = 914_400  # the least that the schema allows
TITLE_SLIDE, TITLE_ONLY = 0, 5  # among the layouts of python-pptx's template
MOST_LISTED, LONGEST_LISTED = 4, 20  # items on the title slide, and letters in each
TEXT_INSET = 8  # points between a text box and its words
FILM, POSTER = "film.mp4", "poster.jpg"
NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_slides(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    lesson, package = batch.lesson, SlidePackage(deck := _empty_deck(batch))
    look, title = look_of(lesson.appearance), lesson.title or batch.out.stem
    first = lesson.items[0]
    if first.kind != "title" or first.label.casefold() != title.casefold():
        _add_title(deck, Item(Utterance(title), "title", note=_contents(lesson)), look)
    with draft_with_folder(out) as (draft, folder):
        with closing(batch.each_finished(_prepare_slide, str, folder)) as slides:
            for slide in slides:
                if slide.item.kind == "title":
                    _add_title(deck, slide.item, look)
                else:
                    _add_film(deck, package, slide)
        package.save(draft)


def _prepare_slide(job: ItemJob) -> Callable[[], str]:
    """The result is the speaker's notes, with the film and its poster."""
    take = item_take(job.lesson, job.item, progress=job.progress)
    notes = _speaker_notes(job.lesson, job.item, job.progress)

    def draw() -> str:
        if job.item.kind != "title":
            poster = Image.fromarray(to_rgba(flatten(take.picture()))).convert("RGB")
            poster.save(job.folder / POSTER, quality=88, subsampling=0)
            write_take(take, job.folder / FILM, job.lesson.appearance.fps, job.progress)
        return notes

    return draw


def _contents(lesson: Lesson) -> str:
    """The first few items, for the title slide."""
    labels = [item.label for item in lesson.items if item.kind != "title"]
    short = [label for label in labels if 0 < len(label) <= LONGEST_LISTED][:MOST_LISTED]
    return "  ·  ".join(short + ["…"] * (0 < len(short) < len(labels)))


def _speaker_notes(lesson: Lesson, item: Item, progress: Progress) -> str:
    """The item's words, IPA and note, and the steps that its film shows."""
    lines = [item.label, transcription(lesson, item, progress), item.note]
    sounds = key_sounds(lesson, item, progress=progress) if "how" in item.pattern else []
    for guide in dict.fromkeys(each.guide for each in sounds if not each.is_error):
        steps = (f"{number}. {step.text}" for number, step in enumerate(guide.steps, 1))
        lines += (f"How to say {guide.name}", *steps, guide.practice)
    return "\n".join(filter(None, lines))


def _empty_deck(batch: ExportBatch) -> Any:
    deck, lesson = Presentation(), batch.lesson
    fitted = fit_size(frame_size(lesson), (LONGEST_SIDE, LONGEST_SIDE))
    width, height = (max(side, SHORTEST_SIDE) for side in fitted)
    across, down = width / (deck.slide_width or 1), height / (deck.slide_height or 1)
    deck.slide_width, deck.slide_height = Emu(width), Emu(height)
    # With no type, the size is "custom". The named types, such as "screen16x9", have other sizes.
    del deck.element.sldSz.attrib["type"]
    _list_notes_master(deck)
    _drop_template_leftovers(deck)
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
    about.title = _xml_safe(lesson.title)[:255]
    about.author = about.last_modified_by = about.comments = ""
    about.created = about.modified = datetime.now(UTC)
    return deck


def _list_notes_master(deck: Any) -> None:
    """python-pptx leaves the notes master unlisted, and Keynote is reported to refuse that."""
    link = deck.part.relate_to(deck.notes_master.part, RELATIONSHIP_TYPE.NOTES_MASTER)
    masters = deck.element.makeelement(qn("p:notesMasterIdLst"))
    masters.append(masters.makeelement(qn("p:notesMasterId"), {qn("r:id"): link}))
    deck.element.sldMasterIdLst.addnext(masters)  # the schema's order


def _drop_template_leftovers(deck: Any) -> None:
    """These optional parts describe the template: an empty 4:3 deck, and its author's printer."""
    for owner, kind in (
        (deck.part, RELATIONSHIP_TYPE.PRINTER_SETTINGS),
        (deck.part.package, RELATIONSHIP_TYPE.THUMBNAIL),
        (deck.part.package, RELATIONSHIP_TYPE.EXTENDED_PROPERTIES),
    ):
        owner.drop_rel(owner.relate_to(owner.part_related_by(kind), kind))


def _add_film(deck: Any, package: SlidePackage, finished: FinishedItem[str]) -> None:
    """The title lies under the video, for the outline view and for screen readers."""
    slide = deck.slides.add_slide(deck.slide_layouts[TITLE_ONLY])
    slide.shapes.title.text = label = _xml_safe(finished.item.label)
    slide.notes_slide.notes_text_frame.text = _xml_safe(finished.value)
    package.finish_slide(slide, label, finished.folder / FILM, finished.folder / POSTER)


def _add_title(deck: Any, item: Item, look: Look) -> None:
    """A title slide is made of text, so that a teacher can edit it."""
    slide, colours = deck.slides.add_slide(deck.slide_layouts[TITLE_SLIDE]), colours_of(look)
    page = Box(0, 0, deck.slide_width, deck.slide_height)
    room = page.inset(0.08 * min(page.size))
    slide.background.fill.solid()
    slide.background.fill.fore_color.rgb = _rgb(colours.ground)
    if look.logo is not None:
        _add_picture(slide, look.logo, split_rows(split_columns(room, 0.85, 0)[1], 0.92, 0)[1])
    if (picture := picture_of(item.picture)) is not None:
        place, room = split_rows(room, 0.45, 0)
        _add_picture(slide, picture, place)
    texts = (item.label, 54, MSO_ANCHOR.BOTTOM), (item.note, 28, MSO_ANCHOR.TOP)
    boxes = split_rows(room, 0.55, 0.02 * room.height)
    for shape, box, (text, points, anchor) in zip(slide.placeholders, boxes, texts, strict=True):
        shape.left, shape.top, shape.width, shape.height = box
        shape.text_frame.text, shape.text_frame.vertical_anchor = _xml_safe(text), anchor
        # A slide's own fitting of text to its box happens only when the text is edited.
        inner = Box(0, 0, *(side // Pt(1) for side in box.size)).inset(TEXT_INSET)
        points = int(fitted_size(inner, text, points, 700, look.font))
        for paragraph in shape.text_frame.paragraphs:
            for run in paragraph.runs:
                run.font.size, run.font.bold = Pt(points), shape == slide.shapes.title
                run.font.name, run.font.color.rgb = look.font or None, _rgb(colours.ink)


def _add_picture(slide: Any, picture: Picture, box: Box) -> None:
    place = centre_in(fit_size(size_of(picture), box.size), box)
    slide.shapes.add_picture(io.BytesIO(encode_png(picture)), *place)


def _rgb(colour: QColor) -> RGBColor:
    return RGBColor(*rgba(colour)[:3]) if colour.alpha() else RGBColor(*WHITE)


def _xml_safe(text: str) -> str:
    return NOT_IN_XML.sub(" ", text)
