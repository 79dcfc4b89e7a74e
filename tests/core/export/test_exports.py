import base64
import io
import re
import zipfile
from dataclasses import replace
from html.parser import HTMLParser

import av
import numpy as np
import pytest
from PIL import Image
from pptx import Presentation
from pypdf import PdfReader

from core.export.file_names import FileNamer
from core.export.formats import export_lesson
from core.export.omissions import OmissionsNotAgreed
from core.export.options import ExportOptions
from core.export.phonemes import export_phonemes
from core.lesson.assets import UserClip
from core.lesson.lesson import Item, Utterance
from core.lesson.media import Media
from core.media.audio import Audio
from core.runtime.downloads import Offline
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress

NOTE = "<b>a</b> & --> {\\an8} =1+1"
LIST = f"word\tnote\tpattern\n# Start\nthink\t{NOTE}\tnormal\n你好\nship\t\tnormal"


def exported(lesson, out, **options):
    """The list's third item is always left out and named."""
    warnings = []
    left = export_lesson(lesson, out, ExportOptions(**options), Progress(warn=warnings.append))
    assert len(left) == 1 and "Item 3" in left[0] and left[0] in warnings
    return out


def seconds(source):
    with av.open(source) as film:
        return sum(1 for _ in film.decode(video=0)) / film.streams.video[0].average_rate


def test_a_film_has_a_chapter_and_a_subtitle_for_each_item(lesson_of, tmp_path):
    out = exported(lesson_of(LIST), tmp_path / "a.MP4", subtitles="srt")
    with av.open(out) as film:
        chapters = [(c["metadata"]["title"], c["start"] * c["time_base"]) for c in film.chapters()]
    assert [title for title, _ in chapters] == ["Start", "think", "ship"]
    for subtitles in (out.with_suffix(".srt"), exported(lesson_of(LIST), tmp_path / "a.vtt")):
        with av.open(subtitles) as file:
            packets = [packet for packet in file.demux() if packet.size]
            texts = [packet.decode()[0].dialogue.decode() for packet in packets]
        assert [p.pts * p.time_base for p in packets] == [start for _, start in chapters]
        assert (packets[-1].pts + packets[-1].duration) * packets[-1].time_base == seconds(out)
        assert "think /θɪŋk/" in texts[1]
        assert "<b>a</b> & -->" in texts[1].replace("\u2060", "")


def test_each_voiced_step_is_heard_at_its_own_time(lesson_of, tmp_path, monkeypatch):
    def speak(timeline, voice, progress):
        times = np.arange(round(timeline.duration * 8000)) / 8000
        said = (times > timeline.phones[0].start) & (times < timeline.phones[-1].end)
        return Audio((0.5 * np.sin(2000 * times) * said).astype(np.float32), 8000)

    monkeypatch.setattr("core.speech.synthesis.speak", speak)
    lesson = lesson_of("word\tpattern\nsee\tnormal pause slow")
    export_lesson(replace(lesson, speech=replace(lesson.speech, voice=None)), tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as film:
        loud = [np.abs(frame.to_ndarray()).max() > 0.2 for frame in film.decode(audio=0)]
    first, second = map(len, "".join(" x"[int(each)] for each in loud).split())
    assert second / first == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.pptx", "a.html", "clips/"])
def test_with_no_voice_nothing_silent_is_written(lesson_of, tmp_path, monkeypatch, name):
    asked = []

    def speak(*arguments):
        asked.append(1)
        raise Offline("No network.")

    monkeypatch.setattr("core.speech.synthesis.speak", speak)
    lesson = lesson_of("# Start\na\nb", fps=1)
    lesson = replace(lesson, speech=replace(lesson.speech, voice=None))
    with pytest.raises(InputError, match=r"No network.*--voice none"):
        export_lesson(lesson, f"{tmp_path}/{name}")
    assert len(asked) == 1 and not list(tmp_path.iterdir())


def test_damaged_media_are_named_as_left_out(lesson_of, tmp_path):
    lesson, clip = lesson_of("a\nb", fps=1, logo=Media("logo.png", b"")), Media("mri.mp4", b"")
    recorded = Item(Utterance("see", recording=Media("me.wav", b"")))
    clips = (UserClip("mri", clip),)
    items = (*lesson.items, recorded, Item(kind="clip", clip=clips[0].id))
    lesson = replace(lesson, items=items, clips=clips)
    with pytest.raises(OmissionsNotAgreed):
        export_lesson(lesson, tmp_path / "a.mp4", ExportOptions(agreed_omissions=frozenset()))
    left = export_lesson(lesson, tmp_path / "a.mp4", progress=Progress(warn=str))
    for name, sentence in zip(("logo.png", "me.wav", "mri.mp4"), left, strict=True):
        assert name in sentence and "damaged" in sentence
    with pytest.raises(OmissionsNotAgreed) as asked:
        export_lesson(
            lesson,
            tmp_path / "b.mp4",
            ExportOptions(agreed_omissions=frozenset(left[:1])),
            Progress(warn=str),
        )
    assert asked.value.sentences == left[1:] and not (tmp_path / "b.mp4").exists()


@pytest.mark.parametrize("size", [(320, 180), (200, 200), (180, 320)])
def test_the_slides_list_their_notes_master_and_claim_no_other_size(lesson_of, tmp_path, size):
    export_lesson(lesson_of("a", fps=1, size=size), tmp_path / "a.pptx")
    deck = Presentation(tmp_path / "a.pptx")
    order = [child.tag.partition("}")[2] for child in deck.element]
    assert order[:5] == ["sldMasterIdLst", "notesMasterIdLst", "sldIdLst", "sldSz", "notesSz"]
    (link,) = deck.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    assert deck.part.related_part(link) is deck.slides[0].notes_slide.part.notes_master.part
    assert deck.slide_width * size[1] == deck.slide_height * size[0]
    with zipfile.ZipFile(tmp_path / "a.pptx") as package:
        xml = b"".join(package.read(name) for name in package.namelist() if name.endswith(".xml"))
    assert b"screen4x3" not in xml and b"(4:3)" not in xml


def test_slides_embed_each_video_and_keep_text_as_text(lesson_of, tmp_path):
    deck = Presentation(exported(lesson_of(LIST), tmp_path / "a.pptx"))
    assert [slide.shapes.title.text for slide in deck.slides] == ["Test", "Start", "think", "ship"]
    assert deck.slides[2].notes_slide.notes_text_frame.text == f"think\n/θɪŋk/\n{NOTE}"
    films = set()
    for slide in list(deck.slides)[2:]:
        (film,) = {r.target_part.blob for r in slide.part.rels.values() if "video" in r.reltype}
        assert seconds(io.BytesIO(film)) > 0.8 and slide.shapes[1].poster_frame.size == (320, 180)
        films.add(film)
    assert len(films) == 2


def test_a_title_card_between_films_keeps_its_place(lesson_of, tmp_path):
    export_lesson(lesson_of("key\n# Next\na", fps=1), tmp_path / "a.pptx")
    slides = Presentation(tmp_path / "a.pptx").slides
    assert [slide.shapes.title.text for slide in slides] == ["Test", "key", "Next", "a"]
    with zipfile.ZipFile(tmp_path / "a.pptx") as package:
        assert len(package.namelist()) == len(set(package.namelist()))


def test_the_page_holds_everything_and_keeps_text_as_text(lesson_of, tmp_path):
    tags, texts = [], []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.handle_data = texts.append
    page = exported(lesson_of(LIST), tmp_path / "a.html").read_text("utf-8")
    parser.feed(page)
    assert NOTE in texts and "/θɪŋk/" in texts and "b" not in dict(tags)
    addresses = [found[key] for _, found in tags for key in {"src", "href", "poster"} & {*found}]
    assert all(each.startswith("data:") for each in addresses + re.findall(r"url\((.{5})", page))
    video = next(found for tag, found in tags if tag == "video")
    with av.open(io.BytesIO(base64.b64decode(video["src"].partition(",")[2]))) as film:
        assert film.streams.video[0].average_rate == 10  # so Slow still shows the lesson's 5


def test_the_handout_has_real_text_and_turns_its_pages(lesson_of, tmp_path):
    out = exported(lesson_of(LIST + "\nship/sheep\nmy\nsea\nkey"), tmp_path / "a.pdf")
    pages = PdfReader(out).pages
    text = " ".join(page.extract_text() for page in pages)
    assert len(pages) == 2 and all(page.images for page in pages)
    for part in ("/θɪŋk/", NOTE, "ship", "sheep", "key"):
        assert part in " ".join(text.split())


@pytest.mark.parametrize("each", ["gif", "png"])
def test_a_folder_gets_numbered_files_and_keeps_its_own(lesson_of, tmp_path, each):
    (tmp_path / "mine.txt").write_text("mine")
    exported(lesson_of(LIST), tmp_path, each=each)
    ending = ".gif" * (each == "gif")
    wanted = [f"01 Start{ending}", f"02 think{ending}", f"04 ship{ending}", "mine.txt"]
    assert sorted(path.name for path in tmp_path.glob("[!.]*")) == wanted
    if each == "png":
        with Image.open(next((tmp_path / "02 think").iterdir())) as frame:
            assert frame.getpixel((0, 0))[3] == 0


def test_a_webm_is_transparent_round_the_picture(lesson_of, tmp_path):
    export_lesson(lesson_of("a", fps=1), tmp_path / "a.webm")
    decoder = av.CodecContext.create("libvpx-vp9", "r")
    with av.open(tmp_path / "a.webm") as film:
        alpha = decoder.decode(next(film.demux(video=0)))[0].to_ndarray(format="rgba")[..., 3]
    assert alpha[0, 0] < 10 and alpha.max() > 245


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("../../etc/θ", "etc θ"),
        ('a: "b"? <c>\n', "a b c"),
        ("CON", "CON_"),
        ("-rf", "rf"),
        ("...", "item"),
        ("{number}\u202e", "{number}"),
        ("想" * 200, "想" * 40),
    ],
)
def test_file_names_are_safe_on_any_system(text, name):
    assert FileNamer("{text}", ("text",)).name({"text": text}) == name


def test_names_that_differ_only_in_case_do_not_collide():
    namer = FileNamer("{text}.mp4", ("text",))
    assert [namer.name({"text": text}) for text in ("REcord", "reCORD")] == ["REcord", "reCORD (2)"]
    with pytest.raises(InputError, match="word"):
        FileNamer("{word}", ("text",))


def test_british_has_44_clips_of_the_chosen_length(lesson_of, tmp_path):
    options = ExportOptions(names="{accent}-{ipa}", length=1.0)
    assert export_phonemes(lesson_of("a", "gb", fps=1), tmp_path, options) == ()
    assert len(list(tmp_path.glob("*.mp4"))) == 44
    assert {seconds(tmp_path / f"gb-{symbol}.mp4") for symbol in ("p", "ɒ", "ʊə")} == {1}


@pytest.mark.parametrize("name", ["a.mp4", "a.pptx", "a.html", "a.pdf", "a.png", "new/"])
def test_cancelling_leaves_what_was_there(lesson_of, tmp_path, name):
    before = [] if name == "new/" else [tmp_path / name]
    for path in before:
        path.write_text("old")

    def report(task, done):
        if done > 0:
            raise Cancelled

    lesson = lesson_of("a\nb\nc\nd\ne", fps=1)
    with pytest.raises(Cancelled):
        export_lesson(lesson, f"{tmp_path}/{name}", progress=Progress(report))
    assert list(tmp_path.iterdir()) == before
    assert all(path.read_text() == "old" for path in before)


@pytest.mark.parametrize(
    ("name", "room"),
    [("a.pptx", 1000), ("a.html", 1000), ("a.pdf", 1000), ("a.pdf", 40_960), ("new/", 1000)],
)
def test_a_full_disk_is_named_and_leaves_nothing(lesson_of, tmp_path, name, room):
    resource = pytest.importorskip("resource")
    lesson, usual = lesson_of("key", fps=1), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(InputError, match=f"Cannot write .*{name.strip('/')}: File too large"):
        try:
            resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
            export_lesson(lesson, f"{tmp_path}/{name}")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert not list(tmp_path.iterdir())


def test_with_no_good_item_nothing_is_written(lesson_of, tmp_path):
    with pytest.raises(InputError, match="Chinese"):
        export_lesson(lesson_of("你好"), tmp_path / "a.pptx", progress=Progress(warn=str))
    assert not list(tmp_path.iterdir())


def test_missing_fonts_are_named(lesson_of, tmp_path, monkeypatch):
    monkeypatch.setattr("core.render.fonts._is_drawn", lambda letter, family: letter.isascii())
    warnings, lesson = [], lesson_of("think\tيفكر", font="No Such Family")
    export_lesson(lesson, tmp_path / "a.srt", progress=Progress(warn=warnings.append))
    assert "No Such Family" in warnings[0] and "Arabic" in warnings[1]
