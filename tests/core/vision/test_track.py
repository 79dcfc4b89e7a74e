import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.media.clip import read_clip
from core.media.picture import blank, lay_over, write_png
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import Progress
from core.tract.curves import nearest
from core.tract.points_file import read_points
from core.vision.postprocessing import DOUBTFUL_CONFIDENCE
from core.vision.track import track_clip
from studio.cli import main


@pytest.fixture(scope="module")
def draw():
    rig = build_rig(load_style("textbook"), (160, 160))
    return lambda symbol: rig.draw(built_in_clip(symbol).pose)


def save(pictures, folder):
    for index, picture in enumerate(pictures):
        write_png(picture, folder / f"{index}.png")
    return folder


def series(track, name):
    return np.array([frame.points[name] for frame in track.frames])


def test_a_noisy_clip_is_steady_and_keeps_contacts_of_one_frame(draw, tmp_path):
    random = np.random.default_rng(0)
    noisy = (
        (draw(symbol) + random.normal(0, 8, (160, 160, 1)) * (1, 1, 1, 0)).clip(0, 255)
        for symbol in "ɑɑɑɑɑpɑɑɑtɑɑ"
    )
    track = track_clip(save((picture.astype(np.uint8) for picture in noisy), tmp_path))
    mouth = track.frames[0].mouth_length()
    lips = np.linalg.norm(series(track, "upper_lip") - series(track, "lower_lip"), axis=1) / mouth
    tips = series(track, "tongue_tip")
    ridge = np.linalg.norm(nearest(tips, track.frames[0].contours["palate"])[0] - tips, axis=1)
    assert lips[5] < 0.03 and lips[[4, 6]].min() > 0.1
    assert ridge[9] < 0.06 * mouth and ridge[[8, 10]].min() > 0.15 * mouth
    assert np.abs(np.diff(tips[:5], axis=0)).max() < 0.005 * mouth
    assert [frame.time for frame in track.frames] == pytest.approx(np.arange(12) / 30)


def test_the_mouth_that_moves_is_tracked_and_not_a_still_one_beside_it(draw, tmp_path):
    def page(symbol):
        both = blank((640, 200), (255, 255, 255, 255))
        lay_over(both, draw("i"), 10, 20)
        lay_over(both, draw(symbol), 460, 20)
        return both

    track = track_clip(save(map(page, "ɑɑɑɑpɑɑɑɑ"), tmp_path))
    assert series(track, "tongue_tip")[:, 0].min() > 460


def test_the_crop_follows_a_head_that_travels(draw, tmp_path):
    def page(step):
        wide = blank((300, 160), (255, 255, 255, 255))
        lay_over(wide, draw("ɑ"), 4 * step, 0)
        return wide

    track = track_clip(save(map(page, range(24)), tmp_path))
    for name in ("tongue_tip", "upper_teeth"):
        assert np.ptp(series(track, name)[:, 0] - 4 * np.arange(24)) < 4


def test_blank_frames_follow_their_neighbours_and_are_doubtful(draw, tmp_path):
    warnings = []
    frames = [blank((160, 160), (0, 0, 0, 255))] * 2 + [draw("ɑ")] * 4
    track = track_clip(save(frames, tmp_path), Progress(warn=warnings.append))
    assert np.ptp(series(track, "uvula"), axis=0).max() < 0.5
    assert [frame.confidence["uvula"] < DOUBTFUL_CONFIDENCE for frame in track.frames] == [
        1,
        1,
        0,
        0,
        0,
        0,
    ]
    assert "2 of 6 frames" in warnings[0]


def test_a_clip_with_no_mouth_is_refused(tmp_path):
    with pytest.raises(InputError, match="No mouth"):
        track_clip(save([blank((40, 40), (n, n, n, 255)) for n in range(3)], tmp_path))


def test_tracking_can_be_cancelled(draw, tmp_path):
    def stop(task, done):
        if done > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        track_clip(save([draw("ɑ")] * 4, tmp_path), Progress(stop))


def test_the_command_spreads_a_correction_and_splits_the_sounds(draw, tmp_path):
    rest = [draw("rest")] * 8
    clip = save([*rest, *[draw("k")] * 6, *rest, *[draw("ɑ")] * 6, *rest], tmp_path / "two")
    out, fix, sounds = tmp_path / "out.json", tmp_path / "fix.json", tmp_path / "sounds"
    fix.write_text(
        '{"width": 160, "height": 160, "facing": "left",'
        ' "frames": [{"time": 0.1, "points": {"nose_tip": [80, 5]}}]}'
    )
    words = ["detect", clip, "-o", out, "--points", fix, "--split", sounds]
    assert main([str(word) for word in words]) == 0
    assert np.abs(series(read_points(out), "nose_tip") - (80, 5)).max() < 2
    holds = np.loadtxt(sounds / "two.tsv", skiprows=1)[:, 2:4] * 30
    assert np.abs(holds - [(8, 13), (22, 27)]).max() < 2.1
    assert sum(len(list(read_clip(sounds / f"two-0{n}.mp4"))) for n in (1, 2)) == 37


def test_the_command_leaves_its_output_alone_when_it_refuses(tmp_path, capsys):
    write_png(blank((50, 50)), tmp_path / "empty.png")
    (tmp_path / "out.json").write_text("mine")
    assert main(["detect", str(tmp_path / "empty.png"), "-o", str(tmp_path / "out.json")]) == 2
    assert "empty.png" in capsys.readouterr().err
    assert (tmp_path / "out.json").read_text() == "mine"


def test_a_closure_is_found_shut_and_a_fricative_open(tmp_path):
    rig = build_rig(load_style("textbook"), (360, 360))
    track = track_clip(save((rig.draw(built_in_clip(s).pose) for s in "kkkxxx"), tmp_path))
    shut, narrow = (
        np.linalg.norm(
            nearest(f.contours["tongue"], f.contours["palate"])[0] - f.contours["tongue"], axis=1
        ).min()
        / f.mouth_length()
        for f in (track.frames[0], track.frames[-1])
    )
    assert shut < 0.005 and narrow > 0.015
