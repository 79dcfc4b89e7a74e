import errno
import threading
import weakref
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image, ImageSequence

from core.export.outputs import write_outputs
from core.export.scene_files import write_scenes
from core.media.audio import Audio, read_audio
from core.media.clip import probe_clip, read_clip
from core.media.picture import blank
from core.media.picture_reading import read_picture
from core.media.scene import Frame, Patch, Scene
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress

RED, TEAL = (220, 40, 60), (11, 114, 133)


def sliding(duration=0.5, size=(97, 65), ground=TEAL, **more):
    """A red square that moves 30 pixels a second."""
    behind, square = blank(size, ground), blank((15, 15), RED)
    return Scene(
        duration, lambda t: Frame(behind, (Patch(round(30 * t) % 60, 21, square),)), **more
    )


def left_of_square(picture):
    return int(np.argmax(picture[28, :, 2] > 130))


def click(at, duration=0.5):
    samples = np.zeros(round(duration * 22050), np.float32)
    samples[round(at * 22050) :][:20] = 0.8
    return Audio(samples, 22050)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.GIF", "frames"])
def test_frame_i_shows_time_i_over_fps_in_true_colours(tmp_path, name):
    write_scenes([sliding()], tmp_path / name, fps=30)
    pictures = [frame.picture.astype(int) for frame in read_clip(tmp_path / name)]
    assert [left_of_square(picture) for picture in pictures] == pytest.approx(range(15), abs=1)
    assert pictures[9][28, 16, 2::-1] == pytest.approx(RED, abs=12)
    assert pictures[9][-1, -1, 2::-1] == pytest.approx(TEAL, abs=4)
    assert pictures[14][28, 3, 2::-1] == pytest.approx(TEAL, abs=12)


def test_an_mp4_is_what_every_player_takes(tmp_path):
    write_scenes([sliding(audio=click(0.2))], tmp_path / "a.mp4", fps=29.97)
    with av.open(str(tmp_path / "a.mp4")) as file:
        video = file.streams.video[0].codec_context
        assert (video.name, video.pix_fmt, video.width, video.height) == ("h264", "yuv420p", 98, 66)
        assert (video.colorspace, video.color_primaries, video.color_range) == (1, 1, 1)
        assert file.streams.audio[0].codec_context.name == "aac"
        assert float(file.streams.video[0].average_rate) == pytest.approx(29.97)
    data = (tmp_path / "a.mp4").read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")


@pytest.mark.parametrize("name", ["a.mp4", "a.webm"])
def test_sound_and_chapters_start_with_their_scenes(tmp_path, name):
    scenes = [sliding(0.41, title="θ <one>"), sliding(0.41), sliding(audio=click(0.2), title="二")]
    write_scenes(iter(scenes), tmp_path / name, fps=25, count=3)
    sound = read_audio(tmp_path / name)
    assert np.argmax(sound.samples > 0.4) / sound.rate == pytest.approx(0.88 + 0.2, abs=0.003)
    with av.open(str(tmp_path / name)) as file:
        chapters = [
            (c["metadata"]["title"], float(c["start"] * c["time_base"])) for c in file.chapters()
        ]
    assert chapters == [("θ <one>", 0), ("二", pytest.approx(0.88))]


def test_a_silent_film_has_no_sound_track(tmp_path):
    write_scenes([sliding()], tmp_path / "a.mp4", sound=False)
    assert not probe_clip(tmp_path / "a.mp4").has_sound


def test_a_gif_keeps_its_flat_ground_and_a_small_rare_colour(tmp_path):
    ground = blank((200, 200), (243, 240, 234))
    ground[:80, :, 1:3] = np.indices((80, 200)).transpose(1, 2, 0) + 55
    ground[150:154, 150:154] = (0, 255, 0, 255)
    write_scenes([Scene(0.1, lambda time: Frame(ground))], tmp_path / "a.gif")
    error = np.abs(read_picture(tmp_path / "a.gif").astype(int) - ground)
    assert error[80:].max() <= 2
    assert error[:80].mean() < 3


@pytest.mark.parametrize("fps", [12, 25, 30, 60])
def test_a_gif_lasts_exactly_as_long_as_its_scenes(tmp_path, fps):
    warnings = []
    scenes = [sliding(1), sliding(1, ground=(250, 240, 10))]
    write_scenes(scenes, tmp_path / "a.gif", fps=fps, progress=Progress(warn=warnings.append))
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.info["loop"] == 0
        delays = [frame.info["duration"] for frame in ImageSequence.Iterator(gif)]
        assert gif.convert("RGB").getpixel((0, 0)) == (250, 240, 10)
    assert sum(delays) == 2000
    assert min(delays) >= 20
    assert bool(warnings) == (fps > 50)


@pytest.mark.parametrize(
    ("name", "alpha"), [("a.webm", 0), ("frames", 0), ("a.mp4", 255), ("a.gif", 255)]
)
def test_a_transparent_ground_stays_so_or_turns_white(tmp_path, name, alpha):
    write_scenes([sliding(0.1, ground=(0, 0, 0, 0))], tmp_path / name)
    picture = next(read_clip(tmp_path / name)).picture.astype(int)
    assert picture[2, 90] == pytest.approx([alpha] * 4, abs=3)
    assert picture[28, 7] == pytest.approx([*RED[::-1], 255], abs=10)


def export(scene, path, **options):
    with write_outputs() as outputs:
        draft = outputs.named_file(path) if path.suffix else outputs.frames(path)
        write_scenes([scene], draft, **options)


def test_new_frames_replace_the_old_ones_and_nothing_else(tmp_path):
    own = {"notes.txt", "frame-000009.png", "0001.png"}
    for name in own:
        (tmp_path / name).write_text("mine")
    export(sliding(0.5), tmp_path)
    export(sliding(0.1, ground=RED), tmp_path)
    frames = sorted(path for path in tmp_path.glob("*.png") if path.name not in own)
    assert [tuple(read_picture(path)[0, 0, 2::-1]) for path in frames] == [RED] * 3
    assert all((tmp_path / name).read_text() == "mine" for name in own)


@pytest.mark.parametrize("name", ["a.mp4", "a.webm", "a.gif", "frames", "new frames"])
def test_cancelling_leaves_everything_as_it_was(tmp_path, name):
    def stop(task, done):
        if done > 0.6:
            raise Cancelled

    def contents():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    if name != "new frames":
        export(sliding(0.1), tmp_path / name)
    before, threads = contents(), threading.active_count()
    with pytest.raises(Cancelled):
        export(sliding(1), tmp_path / name, progress=Progress(stop))
    assert contents() == before
    assert threading.active_count() == threads


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path, monkeypatch):
    def full(path, data):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(InputError, match="No space left"):
        export(sliding(), tmp_path / "frames")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "frames"])
def test_a_place_that_cannot_be_written_is_named(tmp_path, name):
    (tmp_path / "file").write_text("mine")
    with pytest.raises(InputError, match=f"Cannot write.*{name}"):
        export(sliding(), tmp_path / "file" / name)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "frames"])
def test_only_a_few_frames_are_in_memory_at_once(tmp_path, name):
    alive, counts = weakref.WeakSet(), []

    def frame(time):
        alive.add(made := Frame(blank((16, 16), TEAL)))
        counts.append(len(alive))
        return made

    write_scenes([Scene(5, frame)], tmp_path / name)
    assert max(counts) < 25
