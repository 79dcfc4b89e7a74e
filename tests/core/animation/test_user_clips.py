from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.animation.cascade import cascade
from core.animation.clip_files import clip_files, symbol_of_file
from core.animation.clip_set import BUILT_IN
from core.animation.contact import constriction, find_fault, tongue_gaps
from core.animation.timing import plan_timeline
from core.animation.user_clips import PhaseMarks, clip_from_poses, find_marks, reshape_clip
from core.runtime.errors import InputError
from core.tract.pose import Pose


def tracked_poses(text, lower=0.0, jaw=0.0):
    """As a tracker would see it: the shape alone, and perhaps a little off."""
    timeline = plan_timeline(text, "us", speed=0.5)
    motion, times = cascade(timeline, 25), (np.arange(timeline.duration * 25) / 25).tolist()
    seen = [
        Pose(jaw=pose.jaw + jaw, lip_gap=max(pose.lip_gap, 0.5), tongue=pose.tongue + (0, lower))
        for pose in map(motion.pose_at, times)
    ]
    return times, seen, motion


def key_pose(text, symbol, clips):
    motion = cascade(plan_timeline(text, "us"), 30, clips)
    hold = next(hold for hold in motion.holds if hold.phone.symbol == symbol)
    return motion.pose_at(hold.key_times[0])


@pytest.mark.parametrize(
    ("symbol", "text"), [("k", "/ɑkɑ/"), ("p", "/pɑ/"), ("s", "/s/"), ("ɑ", "/ɑ/"), ("t", "/ɑt/")]
)
def test_the_hold_is_found_where_the_sound_is_made(symbol, text):
    times, seen, motion = tracked_poses(text)
    marks = find_marks(symbol, "us", times, seen)
    hold = next(hold for hold in motion.holds if hold.phone.symbol == symbol)
    assert hold.since <= (marks.hold + marks.release) / 2 <= hold.until
    assert marks.approach < marks.hold <= marks.release < marks.end


def test_a_recording_gives_the_shape_and_the_table_what_it_cannot_show():
    clips = BUILT_IN.with_clip("mine", clip_from_poses("z", "us", *tracked_poses("/s/", jaw=2)[:2]))
    pose = key_pose("easy", "z", clips)
    assert pose.jaw == pytest.approx(key_pose("easy", "z", BUILT_IN).jaw + 2, abs=0.3)
    assert (pose.groove, pose.voicing, pose.friction) == (1, 1, 1)


@pytest.mark.parametrize("symbol", ["t", "k", "m", "n", "tʃ"])
def test_a_closure_that_tracking_just_missed_closes(symbol):
    clip = clip_from_poses(symbol, "us", *tracked_poses(f"/{symbol}/", lower=3)[:2])
    pose = key_pose(f"/ɑ{symbol}ɑ/", symbol, BUILT_IN.with_clip("mine", clip))
    assert constriction(clip, pose) < -0.5 and pose.velum == (symbol in "mn")


@pytest.mark.parametrize("symbol", ["s", "ʃ", "i", "tʃ"])
def test_a_gap_too_small_for_tracking_is_opened(symbol):
    clip = clip_from_poses(symbol, "us", *tracked_poses(f"/{symbol}/", lower=-3.5)[:2])
    assert tongue_gaps(clip.held[-1].pose).min() > 1


def test_a_recorded_diphthong_travels_between_its_marks():
    times, seen, motion = tracked_poses("/aɪ/")
    marks = PhaseMarks(0, motion.holds[0].start, motion.holds[0].end, times[-1])
    for given in (marks, None):
        held = clip_from_poses("aɪ", "us", times, seen, given).held
        assert held[0].pose.jaw > held[-1].pose.jaw + 2


def test_a_recordings_approach_is_played_after_a_pause():
    times = [0, 0.1, 0.2, 0.3, 0.4]
    seen = [Pose(jaw=jaw) for jaw in (22, 22, 10, 10, 4)]
    clip = clip_from_poses("ɑ", "us", times, seen, PhaseMarks(0, 0.2, 0.3, 0.4))
    motion = cascade(plan_timeline("/ɑ/", "us"), 30, BUILT_IN.with_clip("mine", clip))
    assert max(motion.pose_at(time).jaw for time in np.linspace(0, 0.2, 30)) > 20


def test_a_still_picture_makes_a_clip():
    clip = clip_from_poses("ɑ", "us", [0.0], [Pose(jaw=19)])
    assert key_pose("/ɑ/", "ɑ", BUILT_IN.with_clip("mine", clip)).jaw == 19


@pytest.mark.parametrize(("text", "symbol"), [("sea", "s"), ("he", "h")])
def test_a_reshaped_key_pose_is_used_until_it_is_removed(text, symbol):
    built_in = built_in_clip(symbol)
    clips = BUILT_IN.with_clip("wide", reshape_clip(built_in, 0, replace(built_in.pose, jaw=15.0)))
    assert clips.names(symbol)[-1] == clips.choice(symbol) == "wide"
    assert key_pose(text, symbol, clips).jaw > 14
    assert key_pose(text, symbol, clips.with_choice(symbol, clips.names(symbol)[0])).jaw < 7
    assert clips.without(symbol, "wide") == BUILT_IN


def test_a_part_that_was_free_keeps_the_shape_it_is_given():
    p, high = built_in_clip("p"), built_in_clip("i").pose.tongue
    clips = BUILT_IN.with_clip("soft", reshape_clip(p, 0, replace(p.pose, tongue=high)))
    assert np.abs(key_pose("/ɑpɑ/", "p", clips).tongue - high).max() < 1.5


def test_a_recording_of_another_sound_is_kept_and_its_fault_named():
    clip = clip_from_poses("t", "us", [0.0], [built_in_clip("æ").pose])
    assert "full closure" in find_fault(clip, clip.pose)


def test_a_flap_stays_a_flap_when_t_is_the_users():
    clips = BUILT_IN.with_clip("mine", clip_from_poses("t", "us", *tracked_poses("/t/")[:2]))
    assert key_pose("water", "t", clips).pressure == 0 < key_pose("top", "t", clips).pressure


def test_an_unknown_variant_is_refused_with_the_choices():
    with pytest.raises(InputError, match="bunched, retroflex"):
        BUILT_IN.with_choice("ɹ", "rolled")


@pytest.mark.parametrize(
    ("symbol", "made_as", "words"),
    [("t", "s", "full closure"), ("s", "t", "needs a gap"), ("s", "ɑ", "narrower"),
     ("t", "k", "further forward"), ("p", "ɑ", "lips"), ("k", "ɡ", None), ("i", "ɪ", None)],
)  # fmt: skip
def test_a_pose_that_would_not_make_its_sound_is_told_why(symbol, made_as, words):
    found = find_fault(built_in_clip(symbol), built_in_clip(made_as).pose)
    assert words in found if words else found is None


@pytest.mark.parametrize(
    ("name", "accent", "symbol"),
    [("TH.mp4", "us", "θ"), ("th.MOV", "us", "θ"), ("θ.avi", "us", "θ"), ("g.mp4", "us", "ɡ"),
     ("r.mp4", "us", "ɹ"), ("AA1.mp4", "gb", "ɑː"), ("AH0.mp4", "us", "ə"), ("iː.gif", "us", "i"),
     ("ʧ.mp4", "us", "tʃ"), ("03_SH (take 2).mp4", "us", "ʃ"), ("ɬ.mp4", "gb", "ɬ"),
     ("rest.mp4", "us", "rest"), ("holiday.mp4", "us", None), ("s-z.mp4", "us", None)],
)  # fmt: skip
def test_a_file_is_named_for_its_sound(name, accent, symbol):
    assert symbol_of_file(name, accent) == symbol


def test_a_folder_gives_its_clips_and_passes_over_notes(tmp_path):
    for name in ("K.mp4", "θ.avi", "K.json", "notes.txt", ".DS_Store", "._K.mp4", "Thumbs.db"):
        (tmp_path / name).touch()
    assert clip_files(tmp_path, "us") == {"k": tmp_path / "K.mp4", "θ": tmp_path / "θ.avi"}


@pytest.mark.parametrize(
    ("names", "words"),
    [([], "no clips"), (["K.mp4", "holiday.mp4"], "holiday"), (["TH.mp4", "θ.mp4"], "both")],
)
def test_a_folder_that_cannot_be_used_is_refused(tmp_path, names, words):
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=words):
        clip_files(tmp_path, "us")
