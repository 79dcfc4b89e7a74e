import random
from dataclasses import replace

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.animation.cascade import cascade
from core.animation.clip_set import BUILT_IN
from core.animation.contact import constriction, tongue_gaps
from core.animation.durations import release_time
from core.animation.fit import shipped_fit
from core.animation.motion import AIR, motion_from_poses
from core.animation.timeline import Timeline
from core.animation.timing import plan_timeline
from core.languages.registry import inventory
from core.tract.pose import Pose

REST = BUILT_IN.clip("rest", "us", fit=shipped_fit()).pose


def motion_of(text, accent="us", fps=30, speed=1.0, **options):
    return cascade(plan_timeline(text, accent, speed=speed), fps, **options)


def hold_of(motion, symbol):
    return next(hold for hold in motion.holds if hold.phone.symbol == symbol)


def pose_of(text, symbol, accent="us", **options):
    motion = motion_of(text, accent, **options)
    return motion.pose_at(hold_of(motion, symbol).key_times[0])


def frames(motion, fps, start=0.0, end=None):
    times = np.arange(int(motion.duration * fps) + 1) / fps
    return [motion.pose_at(t) for t in times if start <= t <= (end or motion.duration)]


def narrowest_gap(pose):
    return min(pose.lip_gap, tongue_gaps(pose).min())


def contact_place(pose):
    return pose.tongue[tongue_gaps(pose) <= 0, 0].mean()


def random_motion(seed):
    generator = random.Random(seed)
    accent = generator.choice(["us", "gb"])
    kinds = {kind: [s.symbol for s in inventory(accent) if s.is_vowel == kind] for kind in (0, 1)}
    shapes = generator.choices([(0, 1, 0), (1, 0, 1), (0, 1, 0, 0, 1), (0, 0, 1, 0, 0)], k=3)
    words = ("".join(generator.choice(kinds[kind]) for kind in shape) for shape in shapes)
    fps = generator.choice([24, 25, 30, 60])
    return motion_of(" ".join(f"/{word}/" for word in words), accent, fps), fps


@pytest.mark.parametrize("seed", range(40))
def test_every_sound_reaches_its_target_among_any_neighbours(seed):
    motion, fps = random_motion(seed)
    for hold in motion.holds:
        phone, clip = hold.phone, hold.clip
        if hold.closes and clip.place != "glottal":
            shown = frames(motion, fps, phone.start - 1 / fps, release_time(phone))
            nose = float(clip.manner == "nasal")
            assert any(constriction(clip, p) < -0.5 and abs(p.velum - nose) < 0.01 for p in shown)
        elif not hold.closes:
            held = [motion.pose_at(time) for time in np.linspace(hold.start, hold.end, 3)]
            least = 0 if clip.place == "dental" else 1.2 if clip.has_friction else 2.5
            assert min(map(narrowest_gap, held)) > least
            if clip.has_friction and clip.place != "glottal":
                assert max(constriction(clip, pose) for pose in held) <= 3


@pytest.mark.parametrize("text", ["water", "ladder", "city", "a pity", "get it", "party"])
@pytest.mark.parametrize("fps", [12, 24, 25, 30])
def test_a_flap_is_seen_on_a_frame_with_voice_and_no_pressure(text, fps):
    motion = motion_of(text, fps=fps)
    flap = next(hold.phone for hold in motion.holds if "flap" in hold.phone.traits)
    shut = [p for p in frames(motion, fps, flap.end - 1 / fps, flap.end) if narrowest_gap(p) < 0]
    assert shut and all((p.voicing, p.pressure) == pytest.approx((1, 0)) for p in shut)


@pytest.mark.parametrize("text", ["pea", "tea", "key", "coo", "bar", "do", "go", "chew"])
@pytest.mark.parametrize("speed", [1, 0.25])
def test_a_stop_opens_within_a_frame_of_its_release(text, speed):
    motion = motion_of(text, speed=speed)
    release = release_time(motion.holds[0].phone)
    assert (
        narrowest_gap(motion.pose_at(release - 1e-4))
        < 0
        < narrowest_gap(motion.pose_at(release + 1 / 30))
    )


@pytest.mark.parametrize("fps", [24, 30])
def test_an_affricate_shows_a_shut_frame_and_then_a_narrow_one(fps):
    motion = motion_of("a magic agenda", fps=fps)
    for phone in {hold.phone for hold in motion.holds if hold.phone.symbol == "dʒ"}:
        gaps = [narrowest_gap(p) for p in frames(motion, fps, phone.start - 1 / fps, phone.end)]
        assert min(gaps) < 0 and any(1 < gap < 2 for gap in gaps[np.argmin(gaps) :])


@pytest.mark.parametrize(
    ("text", "puffs"),
    [("pin", 1), ("top", 1), ("today", 1), ("key", 1), ("spin", 0), ("stop", 0), ("bin", 0)],
)
def test_only_aspirated_stops_puff(text, puffs):
    assert round(max(pose.puff for pose in frames(motion_of(text, fps=24), 24))) == puffs


def test_one_stop_runs_into_the_next_with_no_release():
    motion = motion_of("act")
    first, second = hold_of(motion, "k"), hold_of(motion, "t")
    between = [motion.pose_at(time) for time in np.linspace(first.start, second.end, 60)]
    assert max(map(narrowest_gap, between)) < 0 and max(pose.airflow for pose in between) == 0


def test_the_contact_of_think_holds_while_the_soft_palate_rises():
    motion = motion_of("think")
    times = np.linspace(hold_of(motion, "ŋ").start, hold_of(motion, "k").end, 60)
    held = [motion.pose_at(time) for time in times]
    assert max(map(narrowest_gap, held)) < 0 and (held[0].velum, held[-1].velum) == (1, 0)


def test_the_soft_palate_is_down_through_man_and_sinks_in_ban():
    man, ban = motion_of("man"), motion_of("ban")
    assert min(p.velum for p in frames(man, 100, man.holds[0].start, man.holds[-1].end)) > 0.7
    vowel = hold_of(ban, "æ")
    sinking = [pose.velum for pose in frames(ban, 100, vowel.since, vowel.until)]
    assert sinking == sorted(sinking) and sinking[0] < 0.2 and sinking[-1] > 0.8
    assert pose_of("bad", "æ").velum == 0


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_a_sound_is_made_as_its_context_asks(accent):
    def said(text, symbol):
        return pose_of(text, symbol, accent)

    assert contact_place(said("key", "k")) < contact_place(said("coo", "k")) - 5
    assert contact_place(said("tenth", "n")) < contact_place(said("ten", "n")) - 4
    assert said("feel", "l").tongue[:, 0].max() > said("leaf", "l").tongue[:, 0].max() + 3
    assert said("two", "t").lip_protrusion > 0.6 > 0.1 > said("tea", "t").lip_protrusion
    assert said("pea", "p").tongue[12, 1] < said("/pɑ/", "p").tongue[12, 1] - 5


def test_american_l_is_a_little_dark_everywhere():
    us, gb = (pose_of("leaf", "l", accent).tongue[:, 0].max() for accent in ("us", "gb"))
    assert us > gb + 2


@pytest.mark.parametrize(("text", "vowel"), [("he", "i"), ("who", "u"), ("hot", "ɑ")])
def test_h_has_the_shape_of_its_vowel(text, vowel):
    breath, voiced = pose_of(text, "h"), pose_of(text, vowel)
    assert np.abs(breath.tongue - voiced.tongue).max() < 1.5
    assert breath.lip_protrusion == pytest.approx(voiced.lip_protrusion, abs=0.1)
    assert (breath.voicing, breath.airflow) == (0, 1)


def test_button_shuts_the_glottis_and_goes_straight_to_its_n():
    stop, nasal = pose_of("button", "t"), pose_of("button", "n")
    assert (stop.glottis, stop.voicing, stop.velum) == pytest.approx((0, 0, 0))
    assert narrowest_gap(nasal) < 0 and nasal.velum == 1


def test_voicing_fades_before_a_pause_only():
    for text, left in (("buzz", 0), ("buzzing", 1)):
        motion = motion_of(text)
        hold = hold_of(motion, "z")
        assert motion.pose_at(hold.key_times[0]).voicing == 1
        assert motion.pose_at(hold.end).voicing == pytest.approx(left, abs=0.1)


def test_r_loses_its_rounding_against_w():
    assert pose_of("right", "ɹ").lip_protrusion > 0.15
    unrounded = {0: built_in_clip("ɹ", "us", ["unrounded"])}
    assert pose_of("root", "ɹ", overrides=unrounded).lip_protrusion == 0


def test_choosing_a_retroflex_r_curls_the_vowel_of_bird_too():
    curled = BUILT_IN.with_choice("ɹ", "retroflex")
    for text, symbol in (("red", "ɹ"), ("bird", "ɝ"), ("letter", "ɚ")):
        assert (
            pose_of(text, symbol, clips=curled).tongue[0, 1]
            < pose_of(text, symbol).tongue[0, 1] - 8
        )


def test_the_mouth_rests_before_between_and_after():
    timeline = plan_timeline("/ɑ/ /z/", "us").with_times([(0.2, 0.5), (1.0, 1.2)], 1.5)
    motion, rest = cascade(timeline, 30), REST
    for time in (-1, 0, 0.75, motion.duration, 99):
        pose = motion.pose_at(time)
        assert np.allclose(pose.tongue, rest.tongue) and pose.airflow == pose.voicing == 0
        assert motion.hold_at(time) is None


def test_silence_alone_is_rest():
    assert cascade(Timeline((), 1.0), 30).pose_at(0.5).jaw == REST.jaw


def test_speech_that_starts_at_once_and_has_an_empty_phone_still_moves():
    timeline = plan_timeline("bat", "us").with_times([(0, 0.1), (0.1, 0.1), (0.1, 0.2)], 0.2)
    poses = frames(cascade(timeline, 30), 30)
    assert poses[1].lip_gap < 0 and tongue_gaps(poses[5]).min() < 0


def test_velocity_has_no_jumps_and_the_air_stays_in_range():
    motion, step = motion_of("the man took two spoons", speed=0.25), 1e-8
    for time in motion.curves[0].times[::2]:
        before, now, after = (motion.pose_at(time + n * step).vector() for n in (-1, 0, 1))
        assert np.abs(after - 2 * now + before).max() / step < 0.5
    air = np.array([[getattr(pose, name) for name in AIR] for pose in frames(motion, 60)])
    assert air.min() >= -1e-9 and air.max() <= 1 + 1e-9


def test_slow_motion_is_the_same_movement():
    quick, slow = motion_of("about", fps=240), motion_of("about", fps=60, speed=0.25)
    for time in np.linspace(0, quick.duration, 40):
        assert np.allclose(quick.pose_at(time).vector(), slow.pose_at(4 * time).vector(), atol=0.02)


def test_a_keyed_pose_is_met_and_leaves_the_rest_alone():
    plain = motion_of("father")
    time = hold_of(plain, "ɑ").key_times[0]
    wanted = replace(plain.pose_at(time), jaw=20.0, voicing=0.0)
    keyed = motion_of("father", keyed=[(time, wanted), (time + 0.02, wanted)])
    assert keyed.pose_at(time).jaw == pytest.approx(20) == keyed.pose_at(time + 0.02).jaw
    assert keyed.pose_at(time).voicing == 1
    assert all(keyed.pose_at(t).jaw == plain.pose_at(t).jaw for t in (time - 0.1, time + 0.12))


def test_timed_poses_are_met_without_overshoot():
    times, jaws = [0.0, 0.1, 0.1, 0.15, 0.4], [2.0, 12.0, 12.0, 12.5, 4.0]
    motion = motion_from_poses(times, [Pose(jaw=jaw) for jaw in jaws])
    assert [motion.pose_at(time).jaw for time in times] == pytest.approx(jaws)
    assert max(pose.jaw for pose in frames(motion, 500)) == pytest.approx(12.5)
    assert motion_from_poses([0.0], [Pose(jaw=3)]).pose_at(1).jaw == 3
