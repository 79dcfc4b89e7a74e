import numpy as np
import pytest

from core.animation.timing import plan_timeline
from core.evaluation.voice.acoustics import burst_lags
from core.languages.en.inventory import SOUNDS
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.speech import piper, stages
from core.speech.preloading import preload_voice
from core.speech.synthesis import speak
from core.speech.voices import choose_voice, voices_for

UNWARNED = Progress(warn=lambda warning: None)


def spectrum(audio, start, end):
    samples = audio.samples[round(start * audio.rate) : round(end * audio.rate)]
    power = np.abs(np.fft.rfft(samples * np.hanning(len(samples))) / len(samples)) ** 2
    return np.fft.rfftfreq(len(samples), 1 / audio.rate), power


def voicing(audio, start, end):
    hertz, power = spectrum(audio, start, end)
    return power[hertz < 400].sum() / power.sum()


def middle(phone):
    return np.interp((0.25, 0.75), (0, 1), (phone.start, phone.end))


@pytest.mark.parametrize("speed", [1, 0.25])
def test_each_sound_is_heard_in_its_own_interval(voice, speed):
    timeline = plan_timeline("see a shoe, sir", speed=speed)
    audio = speak(timeline, voice)
    assert audio.duration == pytest.approx(timeline.duration, abs=1e-4)
    for phone in timeline.phones:
        assert (voicing(audio, *middle(phone)) > 0.3) == SOUNDS[phone.symbol].is_vowel


def test_pauses_are_silent(voice):
    timeline = plan_timeline("One. Two.")
    audio = speak(timeline, voice)
    first, second = timeline.words
    assert not spectrum(audio, 0, first.phones[0].start - 0.04)[1].any()
    assert not spectrum(audio, first.phones[-1].end + 0.1, second.phones[0].start - 0.04)[1].any()


@pytest.mark.parametrize("speed", [1, 0.5, 0.25])
def test_a_burst_lies_within_a_frame_of_its_release(voice, speed):
    timeline = plan_timeline("a top, a cookie, a badge", speed=speed)
    lags = list(burst_lags(speak(timeline, voice), timeline))
    assert len(lags) == 6
    assert np.abs(lags).max() < 1 / 30


def test_sounds_shorter_than_the_voices_frames_are_still_said(voice):
    timeline = plan_timeline("statistics " * 9, speed=4).at_speed(16)
    assert np.abs(speak(timeline, voice).samples).max() > 0.1


def test_slow_motion_keeps_the_pitch(voice):
    def pitch(speed):
        timeline = plan_timeline("saw", speed=speed)
        hertz, power = spectrum(speak(timeline, voice), *middle(timeline.phones[1]))
        return hertz[power.argmax()]

    assert pitch(0.25) == pytest.approx(pitch(1), rel=0.04)


@pytest.mark.parametrize("sound", ["θ", "s", "p", "tʃ"])
def test_a_voiceless_sound_on_its_own_has_no_vowel(voice, sound):
    timeline = plan_timeline(f"/{sound}/")
    audio = speak(timeline, voice)
    assert np.abs(audio.samples).max() > 0.03
    assert voicing(audio, 0, timeline.duration) < 0.02


@pytest.mark.parametrize("text", ["/z/", "zoo"])
def test_a_voiced_fricative_is_voiced_even_if_the_voice_is_not(voice, text):
    timeline = plan_timeline(text)
    assert voicing(speak(timeline, voice), *middle(timeline.phones[0])) > 0.2


def test_learners_fricatives_are_told_apart_and_reported_as_imitations(voice):
    def centre(sound):
        timeline = plan_timeline(f"/{sound}ɑ/")
        audio = speak(timeline, voice, Progress(warn=warnings.append))
        hertz, power = spectrum(audio, *middle(timeline.phones[0]))
        return np.average(hertz, weights=power)

    warnings = []
    centres = [centre(sound) for sound in ("x", "ʂ", "ɕ", "s̪")]
    assert np.diff(centres).min() > 800
    assert "imitate /x/" in warnings[0]


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_every_sound_is_spelt_in_symbols_that_the_voices_know(voice, accent):
    text = ", ".join(f"/{sound.printed}/ /ə{sound.printed}/" for sound in SOUNDS.values())
    audio = speak(plan_timeline(text, accent), voice, UNWARNED)
    assert 0.1 < np.abs(audio.samples).max() <= 1


def test_a_long_phrase_is_spoken_to_its_end_a_piece_at_a_time(voice, monkeypatch):
    longest, run = {}, stages.Stages.run

    def watched(self, stage, *inputs):
        longest[stage] = max(longest.get(stage, 0), inputs[0].shape[-1])
        return run(self, stage, *inputs)

    monkeypatch.setattr(stages.Stages, "run", watched)
    timeline = plan_timeline("see " * 200)
    audio = speak(timeline, voice)
    assert all(voicing(audio, *middle(word.phones[1])) > 0.3 for word in timeline.words)
    assert longest["encoder"] < 600 and longest["decoder"] < 500


@pytest.mark.parametrize("pattern", ["toy.encoder-*.onnx", "toy.decoder-*.onnx", "toy.meter.npy"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_damaged_preparation_is_made_again(voice, pattern, kept):
    timeline = plan_timeline("see")
    before = speak(timeline, voice).samples
    (prepared,) = voice.model.path.parent.glob(pattern)
    whole = prepared.read_bytes()
    damaged = whole[: int(kept * len(whole))].ljust(len(whole) if kept else 0, b"\0")
    prepared.write_bytes(damaged)
    piper._opened.clear()
    stages._opened.clear()
    assert np.array_equal(speak(timeline, voice).samples, before)
    assert prepared.read_bytes() != damaged


def test_a_voice_that_is_being_preloaded_speaks_the_same(voice):
    timeline = plan_timeline("see")
    before = speak(timeline, voice).samples
    piper._opened.clear()
    stages._opened.clear()
    preload_voice(voice)
    assert np.array_equal(speak(timeline, voice).samples, before)


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_each_accent_has_a_woman_by_default_and_a_man(accent):
    default, *others = (voice.description.split()[-1] for voice in voices_for(accent).values())
    assert default == "woman" and "man" in others


def test_a_voices_released_name_still_chooses_it():
    assert choose_voice("LJSpeech", "us").name == "linda"


def test_each_accent_has_a_default_voice_and_refuses_others():
    assert [choose_voice(None, accent).accent for accent in ("us", "gb")] == ["us", "gb"]
    with pytest.raises(InputError, match=r'"bob" does not exist; choose kristin'):
        choose_voice("bob", "us")
    with pytest.raises(InputError, match="does not speak the accent us"):
        choose_voice("Cori", "us")
