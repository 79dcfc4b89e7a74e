"""Each sound, said on its own, shows what a phonetician would look for."""

from functools import cache

import numpy as np
import pytest

from core.animation.built_in import built_in_clip, symbols, variant_names
from core.animation.cascade import cascade
from core.animation.contact import tongue_gaps
from core.animation.timing import plan_timeline
from core.languages.en.inventory import LEARNER_ERRORS, SOUNDS
from core.runtime.errors import InputError
from core.tract import reference
from core.tract.curves import distances, normals

ACCENTS = ("us", "gb")
EVERY = [(accent, symbol) for accent in ACCENTS for symbol in symbols(accent)]
EVERY += [("us", sound.symbol) for sound in LEARNER_ERRORS]
RIDGE, PALATE_END = (reference.POINTS[name][0] for name in ("alveolar_ridge", "palate_end"))


@cache
def poses(symbol, accent="us"):
    motion = cascade(plan_timeline(f"/{SOUNDS[symbol].printed}/", accent), 30)
    assert {hold.clip.symbol for hold in motion.holds} == {symbol}
    return [motion.pose_at(time) for hold in motion.holds for time in hold.key_times]


def key_pose(symbol, accent="us"):
    return poses(symbol, accent)[0]


def gap(pose):
    return tongue_gaps(pose).min()


def place(pose):
    """How far back the narrowest gap lies."""
    return pose.tongue[tongue_gaps(pose).argmin(), 0]


def height(pose):
    return -pose.tongue[:, 1].min()


def backness(pose):
    return pose.tongue[pose.tongue[:, 1].argmin(), 0]


def pharynx(pose):
    return distances(pose.tongue, reference.PHARYNX_WALL).min()


def is_increasing(*values):
    return all(np.diff(values) > 0)


@pytest.mark.parametrize(("accent", "symbol"), EVERY)
def test_nose_voice_and_air_suit_the_sound(accent, symbol):
    sound, pose = SOUNDS[symbol], key_pose(symbol, accent)
    assert pose.velum == (sound.manner == "nasal")
    assert pose.voicing == sound.voiced
    assert (pose.pressure > 0.5) == sound.is_stop
    assert (pose.airflow > 0.5) == (not sound.is_stop)
    assert (pose.friction > 0.5) == (sound.manner == "fricative")
    if sound.is_vowel or sound.manner == "approximant":
        assert all(min(gap(each), each.lip_gap) >= 2.5 for each in poses(symbol, accent))


@pytest.mark.parametrize(("accent", "symbol"), EVERY)
def test_the_tongue_is_smooth_and_keeps_its_size(accent, symbol):
    def area(tongue):
        x, y = np.vstack([tongue, (30, 40), (16, 20)]).T
        return abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2

    for variant in ("", "dark", "fronted", "dental", "flap", *variant_names(symbol)):
        for key in built_in_clip(symbol, accent, [variant]).keys:
            sides = normals(key.pose.tongue)
            assert (sides[:-1] * sides[1:]).sum(axis=1).min() > np.cos(np.radians(45))
            assert 0.8 < area(key.pose.tongue) / area(reference.TONGUE) < 1.2
            assert gap(key.pose) > -2.5


@pytest.mark.parametrize("accent", ACCENTS)
class TestConsonants:
    @pytest.mark.parametrize("symbol", "pbm")
    def test_bilabials_seal_the_lips_alone(self, accent, symbol):
        assert key_pose(symbol, accent).lip_gap < 0 < 3 < gap(key_pose(symbol, accent))

    @pytest.mark.parametrize("symbol", "fv")
    def test_labiodentals_put_the_lip_on_the_teeth(self, accent, symbol):
        pose = key_pose(symbol, accent)
        assert (pose.lip_tuck, pose.lip_protrusion) == (1, 0) and pose.lip_gap > 0

    @pytest.mark.parametrize("symbol", "θð")
    def test_dentals_are_between_the_teeth_or_just_behind_them(self, accent, symbol):
        tip = key_pose(symbol, accent).tongue[0, 0]
        assert tip < 0 if accent == "us" else 0 < tip < 3
        assert tip < key_pose("s", accent).tongue[0, 0] - 3
        assert 0 < gap(key_pose(symbol, accent)) < 0.4 and place(key_pose(symbol, accent)) < 3.5

    @pytest.mark.parametrize("symbol", "tdnl")
    def test_alveolars_touch_the_ridge_with_the_lips_apart(self, accent, symbol):
        pose = key_pose(symbol, accent)
        assert gap(pose) < -0.8 and abs(place(pose) - RIDGE) < 3.5 and pose.lip_gap > 3
        assert pose.side_opening == (symbol == "l")

    @pytest.mark.parametrize("symbol", "sz")
    def test_s_is_a_groove_at_the_ridge_behind_close_teeth(self, accent, symbol):
        for variant in variant_names(symbol):
            pose = built_in_clip(symbol, accent, [variant]).pose
            assert 1.2 < gap(pose) < 2 and abs(place(pose) - RIDGE) < 3
            assert pose.tongue[0, 0] > 4 and pose.jaw <= 4 and pose.groove == 1

    @pytest.mark.parametrize("symbol", "ʃʒ")
    def test_sh_is_behind_s_with_the_lips_forward(self, accent, symbol):
        pose, s = key_pose(symbol, accent), key_pose("s", accent)
        assert 1.2 < gap(pose) < 2 and place(pose) > place(s) + 4
        assert pose.lip_protrusion > s.lip_protrusion + 0.3

    @pytest.mark.parametrize("symbol", ["tʃ", "dʒ"])
    def test_affricates_close_and_then_hiss(self, accent, symbol):
        shut, narrow = poses(symbol, accent)
        assert gap(shut) < 0 < gap(narrow) < 2 and (shut.friction, narrow.friction) == (0, 1)
        assert place(shut) > place(key_pose("t", accent)) + 4

    @pytest.mark.parametrize("symbol", "kɡŋ")
    def test_velars_meet_the_soft_palate_with_the_tip_down(self, accent, symbol):
        pose = key_pose(symbol, accent)
        assert gap(pose) < -0.8 and place(pose) > PALATE_END + 5 and pose.tongue[0, 1] > 0

    def test_l_touches_with_the_tip_alone_and_hollows_behind_it(self, accent):
        lateral, stop = (tongue_gaps(key_pose(symbol, accent)) for symbol in "lt")
        assert np.count_nonzero(lateral < 0) < np.count_nonzero(stop < 0)
        assert (lateral[6:10] > stop[6:10] + 3.5).all()

    def test_r_is_bunched_tip_up_or_curled_with_the_root_back(self, accent):
        usual, curled = (built_in_clip("ɹ", accent, [name]) for name in variant_names("ɹ"))
        assert (usual.place, usual.pose.tongue[0, 1] < -8, place(usual.pose) < 22) == (
            ("palatal", False, False) if accent == "us" else ("postalveolar", True, True)
        )
        assert curled.place == "retroflex"
        assert curled.pose.tongue[0, 1] < usual.pose.tongue[0, 1] - 4
        for pose in (usual.pose, curled.pose):
            assert gap(pose) > 3 and RIDGE < place(pose) < PALATE_END
            assert pharynx(pose) < pharynx(key_pose("ə", accent)) - 5
            assert 0 < pose.lip_protrusion < 0.4

    def test_j_is_as_high_as_any_vowel(self, accent):
        fleece = key_pose("i" if accent == "us" else "iː", accent)
        assert (
            height(key_pose("j", accent)) >= height(fleece) and backness(key_pose("j", accent)) < 42
        )

    def test_w_rounds_the_lips_and_raises_the_back(self, accent):
        pose = key_pose("w", accent)
        assert (pose.lip_protrusion, pose.lip_tuck) == (1, 0) and pose.lip_gap < 4
        assert gap(pose) < 5 and backness(pose) > PALATE_END


@pytest.mark.parametrize(
    ("accent", "front", "back"), [("us", "æ ɛ ɪ i", "ɑ ɔ ʊ u"), ("gb", "æ e ɪ iː", "ɑː ɒ ɔː ʊ uː")]
)
def test_vowels_step_up_in_tongue_and_jaw(accent, front, back):
    fronts, backs = ([key_pose(symbol, accent) for symbol in row.split()] for row in (front, back))
    for row in (fronts, backs):
        assert is_increasing(*map(height, row)) and is_increasing(*(-pose.jaw for pose in row))
    assert max(map(backness, fronts)) < min(map(backness, backs))
    assert backness(fronts[-1]) < backness(fronts[-2])
    assert pharynx(backs[0]) < pharynx(fronts[0]) < pharynx(fronts[-1]) - 8
    assert all(pose.lip_protrusion == 0 for pose in (*fronts, backs[0]))
    assert all(pose.lip_protrusion > 0.3 for pose in backs[1:])
    others = [key_pose(s, accent) for s in symbols(accent) if SOUNDS[s].manner == "vowel"]
    assert min(others, key=lambda pose: pose.lip_gap) is backs[-1]
    assert max(others, key=lambda pose: pose.lip_protrusion) is backs[-1]
    assert max(others, key=height) is fronts[-1]


@pytest.mark.parametrize("accent", ACCENTS)
def test_schwa_is_mid_central_and_strut_is_lower(accent):
    assert np.abs(key_pose("ə", accent).tongue - reference.TONGUE).max() < 1
    assert is_increasing(*(height(key_pose(symbol, accent)) for symbol in "æʌəɪ"))
    assert (
        backness(key_pose("æ", accent))
        < backness(key_pose("ʌ", accent))
        < backness(key_pose("ɒ", "gb"))
    )


def test_the_vowel_of_bird_is_an_r_only_in_american():
    assert np.allclose(key_pose("ɝ").tongue, key_pose("ɹ").tongue)
    assert np.allclose(key_pose("ɚ").tongue, key_pose("ɹ").tongue)
    assert np.abs(key_pose("ɜː", "gb").tongue - reference.TONGUE).max() < 2.5


def test_british_back_vowels_have_their_own_quality():
    assert backness(key_pose("uː", "gb")) < backness(key_pose("u")) - 4
    assert key_pose("ɒ", "gb").lip_protrusion < 0.5 < 0.8 < key_pose("ɔː", "gb").lip_protrusion
    start = key_pose("əʊ", "gb")
    assert start.lip_protrusion == 0 and backness(start) < backness(key_pose("oʊ")) - 5


@pytest.mark.parametrize("accent", ACCENTS)
def test_closing_diphthongs_travel(accent):
    goat = "oʊ" if accent == "us" else "əʊ"
    for symbol in ("eɪ", "aɪ", "ɔɪ", "aʊ", goat):
        start, end = poses(symbol, accent)
        assert height(end) > height(start) + 1.5 and end.jaw < start.jaw - 2
        assert (end.lip_protrusion > 0.7) == symbol.endswith("ʊ")
        assert (backness(end) > 47) == symbol.endswith("ʊ")
        assert (start.lip_protrusion > 0.3) == (symbol in ("ɔɪ", "oʊ"))
    assert poses(goat, accent)[1].lip_gap < key_pose(goat, accent).lip_gap - 3
    assert backness(key_pose("ɔɪ", accent)) > PALATE_END


@pytest.mark.parametrize("symbol", ["ɪə", "eə", "ʊə"])
def test_centring_diphthongs_glide_to_schwa(symbol):
    start, end = (np.abs(pose.tongue - reference.TONGUE).max() for pose in poses(symbol, "gb"))
    assert end < 1 and start > 3


def test_learners_errors_differ_from_their_targets_as_they_should():
    assert key_pose("s̪").tongue[0, 0] < 2 < key_pose("s").tongue[0, 0]
    assert 0 < gap(key_pose("s̪")) < 0.4
    for lateral in map(key_pose, "ɬɮ"):
        assert gap(lateral) < 0 and lateral.side_opening > 0.5 and lateral.groove == 0
    assert 0 < key_pose("ʋ").lip_tuck < 1 and key_pose("ʋ").lip_protrusion == 0
    assert key_pose("ʔ").glottis == pytest.approx(0) and gap(key_pose("ʔ")) > 3
    assert 1 < gap(key_pose("x")) < 2 and place(key_pose("x")) > PALATE_END
    assert height(key_pose("ɕ")) > height(key_pose("ʃ")) and key_pose("ɕ").lip_protrusion == 0
    assert all(0 < pose.lip_gap < 2 and pose.lip_tuck == 0 for pose in map(key_pose, "ɸβ"))
    assert key_pose("ʂ").tongue[0, 1] < key_pose("ʃ").tongue[0, 1] - 4
    assert (
        np.allclose(key_pose("y").tongue, key_pose("i").tongue)
        and key_pose("y").lip_protrusion == 1
    )


@pytest.mark.parametrize("fps", [25, 30, 60])
def test_a_trill_beats_on_the_frames(fps):
    motion = cascade(plan_timeline("/r̃/", "us"), fps)
    shut = [gap(motion.pose_at(frame / fps)) < 0 for frame in range(int(motion.duration * fps))]
    assert np.count_nonzero(np.diff(shut)) >= 6


@pytest.mark.parametrize("accent", ACCENTS)
@pytest.mark.parametrize("word", ["button", "sudden", "tent"])
def test_no_air_passes_while_tip_and_nose_are_both_sealed(word, accent):
    motion = cascade(plan_timeline(word, accent), 30)
    start = next(hold.end for hold in motion.holds if hold.clip.is_vowel)
    for time in np.arange(start, motion.holds[-1].end, 0.004):
        pose = motion.pose_at(time)
        assert gap(pose) > 0 or pose.velum > 0.4 or pose.airflow < 0.05


@pytest.mark.parametrize(("word", "voicing"), [("play", 0), ("queen", 0), ("blue", 1), ("sly", 1)])
def test_aspiration_takes_the_voice_from_an_approximant(word, voicing):
    motion = cascade(plan_timeline(word, "us"), 30)
    assert motion.pose_at(motion.holds[1].key_times[0]).voicing == pytest.approx(voicing)


@pytest.mark.parametrize("word", ["train", "drain"])
def test_a_stop_before_r_is_a_retracted_affricate(word):
    motion = cascade(plan_timeline(word, "us"), 30)
    shut, narrow = (motion.pose_at(hold.key_times[0]) for hold in motion.holds[:2])
    assert gap(shut) < 0 < gap(narrow) < 2 and narrow.friction > 0.5
    assert place(shut) > place(key_pose("t")) + 4


def test_the_voice_starts_late_after_a_pause():
    motion = cascade(plan_timeline("zoo", "us"), 30)
    hold = motion.holds[0]
    assert motion.pose_at(hold.start).voicing < 0.1 < 0.9 < motion.pose_at(hold.end).voicing


def test_a_vowel_of_the_other_accent_keeps_its_own_clip():
    assert np.array_equal(built_in_clip("ɒ", "us").pose.tongue, key_pose("ɒ", "gb").tongue)


def test_a_sound_with_no_clip_is_refused_by_name():
    with pytest.raises(InputError, match="ʭ"):
        built_in_clip("ʭ")
