from dataclasses import replace

import pytest
from PIL import Image

from core.lesson.assets import CropBox, FrameCorrection, UserStyle
from core.lesson.files import open_lesson
from core.lesson.media import read_media
from core.runtime.errors import Cancelled
from core.runtime.progress import QUIET
from core.training.from_lesson import learn_motion


def test_learning_resumes_only_from_the_same_points_crop_and_trim(format_1, tmp_path, monkeypatch):
    runs = []

    def stop(model, clips, out, *_):
        runs.append((out, len(clips[0].frames)))
        raise Cancelled

    monkeypatch.setattr("core.training.motion.train.fine_tune", stop)
    first, *others = (Image.new("L", (16, 16), grey) for grey in (100, 101, 102))
    first.save(tmp_path / "a.png", save_all=True, append_images=others)
    media = read_media(tmp_path / "a.png")
    clip = replace(open_lesson(format_1).clips[0], media=media, trim=None, crop=None)
    frames = clip.detected.frames
    changes = (
        {"id": "again"},
        {"corrections": (FrameCorrection(0, frames[0].moved(lambda points: points + 1)),)},
        {"crop": CropBox(1, 1, 9, 9)},
        {"trim": (frames[1].time, 9)},
    )
    for change in ({}, *changes):
        with pytest.raises(Cancelled):
            learn_motion(UserStyle("textbook"), [replace(clip, **change)], print, QUIET)
    checkpoints, lengths = zip(*runs, strict=True)
    assert checkpoints[0] == checkpoints[1] and len(set(checkpoints)) == 4
    assert lengths == (3, 3, 3, 3, 2)


@pytest.mark.parametrize("damaged", ["checkpoint", "checkpoint.losses"])
def test_learning_starts_again_from_a_damaged_checkpoint(format_1, tmp_path, monkeypatch, damaged):
    found = []

    def stop(model, clips, out, *_):
        files = [out.with_suffix(ending) for ending in (".checkpoint", ".checkpoint.losses")]
        found.append(sum(file.exists() for file in files))
        for file in files:
            file.write_bytes(b"progress")
        raise Cancelled

    monkeypatch.setenv("TONGUETIP_CACHE", str(tmp_path))
    monkeypatch.setattr("core.training.motion.train.fine_tune", stop)
    first, *others = (Image.new("L", (16, 16), grey) for grey in (100, 101, 102))
    first.save(tmp_path / "a.png", save_all=True, append_images=others)
    media = read_media(tmp_path / "a.png")
    clip = replace(open_lesson(format_1).clips[0], media=media, trim=None, crop=None)
    for run in range(3):
        if run == 2:
            next(tmp_path.glob(f"learning/*.{damaged}")).write_bytes(bytes(8))
        with pytest.raises(Cancelled):
            learn_motion(UserStyle("textbook"), [clip], print, QUIET)
    assert found == [0, 2, 0]
