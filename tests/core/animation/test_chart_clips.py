"""Each sound of the chart has its place and degree, measured against the reference head."""

import numpy as np
import pytest

from core.animation.built_in import built_in_clip
from core.animation.cascade import cascade
from core.animation.contact import FRICTION_GAP, tongue_gaps
from core.animation.timing import plan_timeline
from core.phonetics.chart import LETTERS, compose
from core.phonetics.places import places_in
from core.pipeline.style_import import load_style
from core.render.cues.palatogram import ROWS, open_half_widths
from core.tract.curves import gaps

# Where the tongue is nearest at each place: the range of x, and then of y, in millimetres.
REGIONS = {
    "dental": ((-2, 7), (-9, 2)),
    "alveolar": ((6, 16), (-16, -6)),
    "postalveolar": ((14, 25), (-23, -11)),
    "alveolopalatal": ((14, 30), (-25, -13)),
    "retroflex": ((18, 32), (-25, -14)),
    "palatal": ((30, 48), (-27, -19)),
    "velar": ((50, 70), (-26, -15)),
    "uvular": ((68, 82), (-17, 6)),
    "pharyngeal": ((78, 87), (12, 36)),
}
CONSONANTS = [symbol for symbol, sound in LETTERS.items() if not sound.is_vowel]
COMPOSED = ["t̪", "n̪", "t̠", "t̻", "ʈʼ", "k͡p", "ŋ͡m", "t͡ʃ", "q͡χ", "ʎ̝", "ɣ̞", "sˤ", "nʲ", "kʷ", "lˠ"]


def keys(symbol):
    return [key.pose for key in built_in_clip(symbol, "ipa").held]


def gap_at(pose, place):
    """The narrowest gap at a place of articulation."""
    if place in ("bilabial", "labiodental"):
        return pose.lip_gap
    low, high = np.transpose(REGIONS[place])
    inside = ((pose.tongue >= low) & (pose.tongue <= high)).all(axis=1)
    return tongue_gaps(pose)[inside].min(initial=np.inf)


def through(text, shares, fps=120):
    """Poses at these shares of the way through the text's middle sound."""
    timeline = plan_timeline(text, "ipa")
    phone, motion = timeline.phones[len(timeline.phones) // 2], cascade(timeline, fps)
    return [motion.pose_at(phone.start + share * (phone.end - phone.start)) for share in shares]


@pytest.mark.parametrize("symbol", CONSONANTS + COMPOSED)
def test_a_consonant_has_its_place_and_degree_between_vowels(symbol):
    sound, timeline = compose(symbol), plan_timeline(f"a{symbol}i", "ipa")
    motion = cascade(timeline, 30)
    hold = motion.holds[1]
    pose = motion.pose_at(hold.start if "flap" in sound.manner else hold.key_times[0])
    assert (pose.velum > 0.9) == (sound.manner == "nasal")
    assert (pose.voicing > 0.9) == sound.voiced
    assert (pose.side_opening > 0.3) == ("lateral" in sound.manner)
    for place in places_in(sound.place):
        if place == "glottal":
            assert tongue_gaps(pose).min() > FRICTION_GAP and (pose.glottis == 0) == sound.is_stop
        elif place == "epiglottal":
            assert pose.epiglottis > 0.7 and (pose.epiglottis >= 1) == sound.is_stop
        elif place == "labiodental":
            assert pose.lip_tuck > 0.5 and (pose.lip_tuck < 1) == (sound.manner == "approximant")
        elif symbol == "ʀ":
            assert pose.uvula > 0.9 and 0 < gap_at(pose, place) < 5
        elif sound.manner == "fricative":
            assert 0 < gap_at(pose, place) < (3 if symbol == "ʍ" else FRICTION_GAP)
        elif sound.manner == "approximant":
            assert FRICTION_GAP < gap_at(pose, place) < 5.5
        else:
            assert gap_at(pose, place) <= 0
    if sound.airstream != "click" and set(places_in(sound.place)) <= REGIONS.keys():
        low, high = np.transpose([REGIONS[place] for place in places_in(sound.place)], (2, 0, 1))
        nearest = pose.tongue[tongue_gaps(pose).argmin()]
        assert ((low <= nearest) & (nearest <= high)).all(axis=1).any()


def test_vowels_are_open_and_in_the_order_of_the_chart():
    poses = {symbol: keys(symbol)[0] for symbol, sound in LETTERS.items() if sound.is_vowel}
    for symbol, pose in poses.items():
        assert tongue_gaps(pose).min() > FRICTION_GAP and pose.velum == 0
        assert (pose.lip_protrusion > 0.5) == LETTERS[symbol].rounded
    for close_to_open in ("iɪeɛæa", "yʏøœɶ", "ɨɘəɜɐ", "ɯɤʌɑ", "uʊoɔɒ"):
        assert (np.diff([poses[each].jaw for each in close_to_open]) > 1).all()
        assert (np.diff([poses[each].tongue[:, 1].min() for each in close_to_open]) > 0).all()
    for front_to_back in ("iɨɯ", "eɘɤ", "œɞɔ", "aɐɑ"):
        assert (np.diff([poses[each].tongue[:, 0].mean() for each in front_to_back]) > 1).all()


def test_only_a_vowel_that_is_written_nasal_opens_the_nose():
    assert [through(text, [0.5])[0].velum > 0.5 for text in ("man", "tãt")] == [False, True]


def test_a_retroflex_plosive_curls_its_tip_back_over_the_blade():
    tongue = keys("ʈ")[0].tongue
    chord = tongue[1] - tongue[5]
    assert tongue[:3, 1].min() < -20 and chord[1] < 0 and chord[0] > -2


@pytest.mark.parametrize(
    ("symbol", "place"), [("tʲ", "palatal"), ("pˠ", "velar"), ("sˤ", "pharyngeal")]
)
def test_a_secondary_articulation_narrows_its_place_without_friction(symbol, place):
    assert FRICTION_GAP < gap_at(keys(symbol)[0], place) < 6 < gap_at(keys(symbol[0])[0], place)


@pytest.mark.parametrize(
    ("symbol", "is_shut"),
    [
        ("ʙ", lambda pose: pose.lip_gap <= 0),
        ("r", lambda pose: tongue_gaps(pose).min() <= 0),
        ("ʀ", lambda pose: pose.uvula > 0.5),
    ],
)
def test_a_trill_vibrates(symbol, is_shut):
    shut = [is_shut(pose) for pose in through(symbol, np.linspace(0, 1, 60), fps=30)]
    assert np.count_nonzero(np.diff(shut)) >= 8


@pytest.mark.parametrize(("symbol", "sign"), [("kʼ", 1), ("t͡sʼ", 1), ("ɓ", -1), ("ʛ", -1)])
def test_the_larynx_moves_the_air_behind_a_closure(symbol, sign):
    early, late, released = through(symbol, [0.03, 0.43 if "s" in symbol else 0.68, 0.85])
    assert sign * (late.larynx - early.larynx) > 6 and late.glottis < 0.2
    assert sign * late.pressure > 0.8 and sign * released.airflow > 0.5


@pytest.mark.parametrize("symbol", "ʘǀǃǂǁ")
def test_a_click_has_two_closures_and_a_pocket_that_grows(symbol):
    early, late, released = through(symbol, [0.02, 0.68, 0.9])
    for pose in (early, late):
        assert gap_at(pose, LETTERS[symbol].place) <= 0 and gap_at(pose, "velar") <= 0
    depths = [np.interp(38, *pose.tongue[4:22].T) for pose in (early, late)]
    assert depths[1] - depths[0] > 4 and late.pressure < -0.8
    assert gap_at(released, "velar") <= 0 and released.airflow < -0.5


def test_the_uvula_and_the_epiglottis_reach_what_they_close_on():
    head = load_style("textbook").head
    down, up = map(head.shape, keys("ʀ"))
    to_tongue = [-gaps(shape.points["uvula"][None], shape.tongue)[0][0] for shape in (down, up)]
    assert to_tongue[0] <= 0 and to_tongue[1] > 2
    shapes = [head.shape(keys(symbol)[0]) for symbol in "ʡʜa"]
    shut, narrow, wide = (gaps(shape.epiglottis[None], shape.wall)[0][0] for shape in shapes)
    assert shut < 1.5 < narrow < 5 < wide


@pytest.mark.parametrize(
    ("symbol", "opening", "opens_late"),
    [("dⁿ", "velum", True), ("tˡ", "side_opening", True), ("ⁿd", "velum", False)],
)
def test_a_stop_holds_its_closure_while_air_leaves_by_the_nose_or_the_sides(
    symbol, opening, opens_late
):
    motion = cascade(plan_timeline(f"a{symbol}a", "ipa"), 30)
    shut, vented = map(motion.pose_at, motion.holds[1].key_times[:: 1 if opens_late else -1])
    assert gap_at(shut, "alveolar") <= 0 and gap_at(vented, "alveolar") <= 0
    assert getattr(shut, opening) < 0.1 and shut.pressure > 0.5 and shut.airflow < 0.1
    assert getattr(vented, opening) > 0.9 and vented.pressure < 0.1 and vented.airflow > 0.5


def test_an_aspirated_plosive_has_a_key_pose_for_its_puff():
    motion = cascade(plan_timeline("tʰ", "ipa"), 30)
    assert [motion.pose_at(time).puff > 0.7 for time in motion.holds[0].key_times] == [False, True]


@pytest.mark.parametrize("symbol", ["ɳ", "tˤ", "t̼", "q", "ɴ"])
def test_the_palate_shows_a_closure_at_the_uvula_only_for_a_uvular(symbol):
    assert (open_half_widths(keys(symbol)[0])[ROWS > 67] == 0).all() == (symbol in "qɴ")
