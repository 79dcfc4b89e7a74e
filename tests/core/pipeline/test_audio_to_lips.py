import numpy as np
import pytest
import torch
from safetensors.torch import save_file

from core.networks.lawdnet import LawDNet, LawDNetConfig
from core.networks.lipsync_weights import load_lawdnet
from core.networks.whisper import Whisper
from core.pipeline import audio_to_lips
from core.runtime.downloads import Offline
from core.runtime.progress import Progress
from tests.drawn_face import synthesise_vowel


def offline(*_):
    raise Offline("Cannot download it.")


def ah(seconds=1.6):
    return synthesise_vowel(lambda times: (times > seconds - 1) & (times < seconds - 0.65), seconds)


def test_without_whisper_the_lips_still_follow_the_sound_and_a_warning_says_so(monkeypatch):
    monkeypatch.setattr(audio_to_lips, "fetch", offline)
    warnings = []
    heard = audio_to_lips.predict_lips(
        load_lawdnet(device="cpu"), ah(), Progress(warn=warnings.append)
    )
    assert heard[15:24, 0].max() > 4 and not heard[:, 5:].any()
    assert warnings == ["Cannot download it. Until then the lips follow the sound less closely."]


def test_weights_with_no_listener_download_nothing(monkeypatch):
    monkeypatch.setattr(audio_to_lips, "fetch", pytest.fail)
    assert audio_to_lips.load_whisper(LawDNet(LawDNetConfig(), audio_to_lip=False)) is None


@pytest.mark.parametrize("seconds", [0.03, 1.6, 4.2, 7])
def test_the_listener_hears_every_frame_of_a_recording_of_any_length(monkeypatch, seconds, whisper):
    monkeypatch.setattr(audio_to_lips, "fetch", lambda *_: whisper)
    heard = audio_to_lips.predict_lips(load_lawdnet(device="cpu"), ah(seconds))
    assert len(heard) == np.ceil(25 * seconds) and np.isfinite(heard).all()
    if seconds > 1:
        spoken = round(25 * (seconds - 0.8))
        assert heard[spoken, 5:].all() and not heard[-1].any()


@pytest.fixture(scope="module")
def whisper(tmp_path_factory):
    """Random weights, laid out as the published ones are."""
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("whisper") / "model.safetensors"
    save_file({f"model.encoder.{n}": t.half() for n, t in Whisper().state_dict().items()}, path)
    return path
