import base64
import io
import json
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import av
import numpy as np
import pytest
from PIL import Image

from core.render.pins.pin import Pin
from core.runtime.downloads import Offline
from tests.humming import hum


def no_url(letters):
    return ""


@pytest.fixture(autouse=True)
def no_font(monkeypatch):
    """Cutting the font down is most of a small page's cost."""
    monkeypatch.setattr("core.export.page.document.font_url", no_url)


def items_of(path):
    found = re.findall(r'<script type="application/json">(.*?)</script>', path.read_text("utf-8"))
    return [json.loads(each) for each in found]


def file_of(url):
    return io.BytesIO(base64.b64decode(url.partition(",")[2]))


def pitch_of(url):
    with av.open(file_of(url)) as file:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
        rate = file.streams.audio[0].rate
    return round(np.abs(np.fft.rfft(samples)).argmax() * rate / len(samples) / 10)


def test_a_pair_has_the_same_voices_in_each_half_and_each_says_it_once(export_page, tmp_path):
    said = []

    def speak(timeline, voice, progress):
        said.append((timeline.words[0].text, voice.name))
        return hum(timeline, voice, progress)

    export_page("word,pattern\nsip vs ship,normal slow pause", tmp_path / "a.html", speak)
    first, second = items_of(tmp_path / "a.html")[0]["utterances"]
    pitches = [*map(pitch_of, first["voices"])]
    assert len(set(pitches)) == 3 and pitches == [*map(pitch_of, second["voices"])]
    assert len(said) == len(set(said)) == 6


def test_an_extra_voice_that_cannot_be_fetched_is_tried_once_and_left_out(export_page, tmp_path):
    asked = []

    def speak(timeline, voice, progress):
        if voice.name == "john":
            asked.append(voice)
            raise Offline("No network.")
        return hum(timeline, voice, progress)

    warnings = export_page("sip vs ship\nsee vs she", tmp_path / "a.html", speak)
    assert len(asked) == 1 and [each for each in warnings if "quiz" in each and "john" in each]
    for item in items_of(tmp_path / "a.html"):
        assert item["question"] == "listen"
        assert [len(said["voices"]) for said in item["utterances"]] == [2, 2]


@pytest.mark.parametrize(
    ("voice", "questions"), [(None, [None, "listen", "listen"]), ("none", [None, "watch", None])]
)
def test_the_quiz_asks_only_what_can_be_told_apart(export_page, tmp_path, voice, questions):
    export_page("see vs sea\nsee vs she\n↘no vs ↗no", tmp_path / "a.html", voice=voice, fps=1)
    assert [item["question"] for item in items_of(tmp_path / "a.html")] == questions


def test_a_sounds_steps_are_stored_once_and_an_error_has_none(export_page, tmp_path):
    def edit(item):
        return replace(item, versus=item.versus and replace(item.versus, is_error=True))

    export_page("word,key sound\nred vs wed,\nrun,r", tmp_path / "a.html", edit=edit, fps=1)
    pair, word = items_of(tmp_path / "a.html")
    assert [said["verdict"] for said in pair["utterances"]] == ["target", "error"]
    ((guide,), (again,)) = pair["guides"], word["guides"]
    assert len({step["still"] for step in guide["steps"]}) >= 3
    assert again["number"] == guide["number"] and not again["steps"]


def test_close_ups_and_pins_are_in_the_key_pose(export_page, tmp_path):
    pins = (Pin(0, "see", 0, "tongue", "Here"),)
    edits = iter(
        [
            lambda item: item,
            lambda item: replace(item, close_up="lips"),
            lambda item: replace(item, said=replace(item.said, pins=pins)),
        ]
    )
    out = tmp_path / "a.html"
    export_page("word,key sound\nsee,s\nsee,s\nsee,s", out, edit=lambda it: next(edits)(it), fps=1)
    posters = re.findall(r'poster="(.*?)"', out.read_text("utf-8"))
    plain, close, pinned = (np.asarray(Image.open(file_of(it)).convert("L"), int) for it in posters)
    assert np.mean(np.abs(close - plain) > 40) > np.mean(np.abs(pinned - plain) > 40) > 0.003


def test_each_item_names_its_language(export_page, tmp_path):
    def edit(item):
        return replace(item, said=replace(item.said, accent="es" if item.label == "no" else None))

    export_page("see\nno", tmp_path / "a.html", edit=edit, voice="none", fps=1)
    assert [it["utterances"][0]["language"] for it in items_of(tmp_path / "a.html")] == ["en", "es"]


def test_the_package_names_its_page_and_keeps_the_title_as_text(export_page, tmp_path):
    export_page("see", tmp_path / "a.zip", title="<r> & \x0bl", fps=1)
    with zipfile.ZipFile(tmp_path / "a.zip") as package:
        manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
        resource = manifest.find(".//{*}resource")
        assert sorted(package.namelist()) == ["imsmanifest.xml", resource.get("href")]
    assert resource.get("{http://www.adlnet.org/xsd/adlcp_rootv1p2}scormtype") == "sco"
    assert manifest.find(".//{*}item").get("identifierref") == resource.get("identifier")
    assert manifest.findtext(".//{*}item/{*}title") == "<r> &  l"
    assert manifest.findtext(".//{*}schemaversion") == "1.2"
