import json
import math
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest

from core.media.audio import Audio, read_audio
from core.media.clip import probe_clip, read_clip
from core.media.picture import from_array, size_of, write_png
from core.media.picture_reading import read_picture
from core.render.style import STYLES
from core.runtime.downloads import Offline
from core.tract.points_file import read_points
from core.tract.pose import Pose
from studio.cli import main

SMALL = ["--size", "256x144"]
BLACK = from_array(np.zeros((8, 8), np.uint8))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)


def say(*words):
    return main(["say", *words])


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_film_is_as_long_as_its_timeline_and_slow_motion_is_rendered(tmp_path, capsys):
    words = ["top", "--voice", "none", "--speed", "0.5", "--fps", "20", "--timeline", "t.json"]
    assert say(*words, *SMALL, "-o", "舌 头/") == 0
    timeline = json.loads((tmp_path / "t.json").read_text("utf-8"))
    frames = [frame.picture.tobytes() for frame in read_clip("舌 头")]
    assert len(frames) == math.ceil(timeline["duration"] * 20)
    phones = timeline["words"][0]["phones"]
    assert [phone["arpabet"] for phone in phones] == ["T", "AA1", "P"]
    vowel = frames[math.ceil(phones[1]["start"] * 20) : int(phones[1]["end"] * 20)]
    assert len(set(vowel)) == len(vowel) > 3
    assert capsys.readouterr().out == ""


def test_the_voice_goes_into_the_film(monkeypatch):
    def hum(timeline, voice, progress):
        return Audio(np.sin(np.arange(round(timeline.duration * 8000), dtype="f") / 4) / 2, 8000)

    monkeypatch.setattr("core.speech.synthesis.speak", hum)
    assert say("see", *SMALL, "-o", "a.MP4") == 0
    assert read_audio("a.MP4").samples.std() == pytest.approx(0.35, abs=0.05)
    assert probe_clip("a.MP4").size == (256, 144)


def test_with_no_network_the_old_film_stays_and_no_silent_one_is_written(
    tmp_path, monkeypatch, capsys
):
    def offline(timeline, voice, progress):
        raise Offline("There is no network.")

    monkeypatch.setattr("core.speech.synthesis.speak", offline)
    (tmp_path / "a.mp4").write_text("old")
    assert say("see", *SMALL, "--timeline", "t.json", "-o", "a.mp4") == 2
    (sentence,) = capsys.readouterr().err.splitlines()
    assert "no network" in sentence and "--voice none" in sentence
    assert files(tmp_path) == {"a.mp4": b"old"}
    assert say("see", *SMALL, "--fps", "2", "-o", "a.gif") == 0


def test_a_strip_has_a_pose_for_each_sound_and_two_for_a_diphthong():
    assert say("my", "--size", "120x200", "--cues", "no-airflow,+palate", "-o", "a.png") == 0
    strip = read_picture("a.png")
    assert size_of(strip) == (360, 200)
    assert len({pose.tobytes() for pose in np.split(strip, 3, axis=1)}) == 3


def test_a_textgrid_that_was_written_gives_its_times_back(tmp_path, capsys):
    quick = [*SMALL, "--fps", "2", "-o", "a.gif"]
    assert say("top hat", "--speed", "0.5", "--timeline", "t.TextGrid", *quick) == 0
    assert say("tip", "--audio", "t.TextGrid", "--timeline", "t.json", *quick) == 0
    assert "other words than the text" in capsys.readouterr().err
    words = json.loads((tmp_path / "t.json").read_text("utf-8"))["words"]
    assert [word["text"] for word in words] == ["top", "hat"]
    assert words[0]["phones"][0]["start"] == pytest.approx(0.4)


def test_only_the_clips_that_are_said_are_tracked_and_they_move_the_picture(tmp_path, monkeypatch):
    tracked = []

    def track(path, progress):
        tracked.append(path.name)
        return read_points(STYLES / "textbook" / "points.json")

    monkeypatch.setattr("core.vision.track.track_clip", track)
    (tmp_path / "own").mkdir()
    for name in ("IY.png", "K.png"):
        write_png(BLACK, tmp_path / "own" / name)
    assert say("/i/", "--clips", "own", *SMALL, "-o", "own.png") == 0
    assert say("/i/", *SMALL, "-o", "usual.png") == 0
    assert tracked == ["IY.png"]
    assert (read_picture("own.png")[:144, :128] != read_picture("usual.png")[:144, :128]).any()


def test_transfer_slows_a_clips_movement(tmp_path, monkeypatch):
    still = read_points(STYLES / "textbook" / "points.json")
    track = replace(still, frames=tuple(replace(still.frames[0], time=t) for t in (0, 0.2, 0.4)))
    poses = [Pose(jaw=jaw, lip_gap=jaw) for jaw in (2, 10, 18)]
    monkeypatch.setattr("core.vision.track.track_clip", lambda *_: track)
    monkeypatch.setattr("core.pipeline.clips._poses", lambda _: poses)
    write_png(BLACK, tmp_path / "clip.png")
    words = ["textbook", "clip.png", "--speed", "0.5", "--fps", "10", *SMALL, "-o", "out/"]
    assert main(["transfer", *words]) == 0
    frames = [frame.picture.tobytes() for frame in read_clip("out")]
    assert (len(frames), len(set(frames[:8]))) == (12, 8)


def test_an_artists_face_speaks_and_mouth_shapes_are_written(tmp_path):
    face = np.full((200, 200, 3), (240, 200, 170), np.uint8)
    face[128:134, 70:131] = (150, 50, 60)
    write_png(from_array(face), tmp_path / "face.png")
    own = ["--face", "face.png", "--mouth", "70,131", "130,131", "100,126", "100,136"]
    words = ["ma", "--view", "front", "--captions", "none", "--mouth-shapes", "a.tsv", *own]
    assert say(*words, "--size", "200x200", "-o", "a.png") == 0
    shut, wide = (np.sum(pose[..., 1] < 90) for pose in np.split(read_picture("a.png"), 2, axis=1))
    assert wide > 1.5 * shut
    assert "\tA\n" in (tmp_path / "a.tsv").read_text()


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([""], "nothing to say"),
        (["你好"], "你好"),
        (["see", "--speed", "0"], "--speed"),
        (["see", "--fps", "nan"], "--fps"),
        (["see", "--size", "99999x99999"], "--size"),
        (["see", "--cues", "sparks"], "sparks"),
        (["see", "--accent", "xx"], "xx"),
        (["see", "--voice", "nobody"], "nobody"),
        (["see", "--style", "gone.png"], "gone.png"),
        (["see", "--logo", "gone.png"], "gone.png"),
        (["see", "--font", "No Such Family"], "No Such Family"),
        (["see", "--audio", "gone.wav"], "gone.wav"),
        (["see", "--clips", "gone"], "gone"),
        (["see", "--timeline", "old.gif"], "old.gif"),
        (["see", "--timeline", "old.gif/t.json"], "t.json"),
        (["see", "--timeline", "."], "folder"),
        (["see", "--mouth-shapes", "a.xls"], "a.xls"),
        (["see", "--mouth", "1,1", "9,1", "5,0", "5,3"], "--face"),
        (["see", "-o", "a.docx"], "a.docx"),
        (["see", "--sparkle"], "--sparkle"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(tmp_path, capsys, words, named):
    (tmp_path / "old.gif").write_text("mine")
    assert say("-o", "old.gif", *SMALL, *words) == 2
    (sentence,) = capsys.readouterr().err.splitlines()
    assert named in sentence
    assert files(tmp_path) == {"old.gif": b"mine"}


@pytest.mark.parametrize(
    "words",
    [
        ["say", "see", "--style", "a.png", "-o", "./a.png"],
        ["say", "see", "--logo", "a.png", "-o", "a.png"],
        ["say", "see", "--audio", "a.mp4", "-o", "a.mp4"],
        ["say", "see", "--points", "points.json", "--timeline", "points.json", "-o", "b.gif"],
        ["say", "see", "--clips", ".", "-o", "a.mp4"],
        ["say", "see", "--style", "tonguetip-000001.png", "-o", "./"],
        ["transfer", "textbook", "a.mp4", "-o", "a.mp4"],
        ["transfer", "textbook", ".", "-o", "./"],
        ["transfer", "textbook", ".", "-o", "a.png"],
    ],
)
def test_an_output_that_is_also_an_input_is_refused(tmp_path, capsys, words):
    shutil.copy(STYLES / "textbook" / "points.json", tmp_path)
    for name in ("a.png", "a.mp4", "tonguetip-000001.png"):
        (tmp_path / name).write_text("mine")
    before = files(tmp_path)
    assert main(words) == 2
    assert "is also an input" in capsys.readouterr().err
    assert files(tmp_path) == before


def test_a_mistyped_command_is_named_and_no_command_opens_the_window(tmp_path, capsys, monkeypatch):
    opened = []
    monkeypatch.setattr("studio.launch.open_window", lambda project: opened.append(project) or 0)
    (tmp_path / "a.tonguetip").touch()
    assert [main(words) for words in (["sya", "think"], [], ["a.tonguetip"])] == [2, 0, 0]
    assert '"sya"' in capsys.readouterr().err
    assert [project and project.name for project in opened] == [None, "a.tonguetip"]


def test_say_loads_nothing_heavy():
    script = (
        "import sys; from studio.cli import main;"
        f"assert main(['say', 'see', '--voice', 'none', '-o', 'a.mp4', *{SMALL}]) == 0;"
        "print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {
        "torch",
        "scipy",
        "librosa",
        "PIL",
        "onnxruntime",
        "PySide6.QtWidgets",
        "PySide6.QtMultimedia",
    }
    assert not heavy & set(loaded)


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process there")
def test_ctrl_c_stops_cleanly_and_keeps_the_old_film(tmp_path):
    (tmp_path / "a.mp4").write_text("mine")
    words = ["say", "think " * 50, "--speed", "0.1", "--voice", "none", "-o", "a.mp4", *SMALL]
    with subprocess.Popen(
        [sys.executable, "-m", "studio", *words, "--timeline", "t.json"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while not list(tmp_path.glob(".*/.*.mp4")) and process.poll() is None:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        errors = process.communicate()[1]
    assert (process.returncode, errors.splitlines()[-1]) == (130, "Stopped.")
    assert files(tmp_path) == {"a.mp4": b"mine"}


def test_a_clip_that_misses_its_contact_is_named(tmp_path, monkeypatch, capsys):
    resting = read_points(STYLES / "textbook" / "points.json")
    monkeypatch.setattr("core.vision.track.track_clip", lambda *_: resting)
    monkeypatch.setattr("core.pipeline.clips._poses", lambda _: [Pose(lip_gap=20)])
    (tmp_path / "own").mkdir()
    write_png(BLACK, tmp_path / "own" / "P.png")
    assert say("/p/", "--clips", "own", *SMALL, "-o", "own.png") == 0
    assert "P.png: /p/ needs a full closure" in capsys.readouterr().err
