"""Predict the lips' shape from a recording's sound alone."""

from functools import lru_cache
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from core.languages.voice import HUB
from core.media.audio import Audio
from core.networks.audio_to_lip import LIP_CONTACTS, AudioToLip
from core.networks.lawdnet import SHAPE_SPREAD, LawDNet
from core.networks.whisper import Whisper, read_whisper
from core.runtime.downloads import Download, Offline, fetch
from core.runtime.progress import QUIET, Progress
from core.speech.features import STEPS_PER_FRAME, log_mel, mel_power, speech_activity
from core.vision.faces.outline import MEASURED_FIELDS, correct_for_teeth

WHISPER = Download(
    f"{HUB}/openai/whisper-tiny/resolve/169d4a4341b33bc18d8881c4b69c2e104e1cc0af/model.safetensors",
    "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    151_061_672,
    "faces/whisper-tiny.safetensors",
)
RANGE_GAIN = 1.1  # predictions shrink toward the mean, and this restores their range
_OPENING_BIAS = 0.12  # the mel encoder, which predicts no closures, leaves the mouth this far open
_WINDOW_FRAMES = 100  # frames that Whisper is given at once
_MAX_SHAPE = 18  # mm


def load_whisper(model: LawDNet, progress: Progress = QUIET) -> Whisper | None:
    """Returns None if the model does not use Whisper. A failed download warns and returns None."""
    if not model.audio_to_lip:
        return None
    try:
        return _read(fetch(WHISPER, progress), model.audio_to_lip.filters.device)
    except Offline as error:
        progress.warn(f"{error} Until then the lips follow the sound less closely.")
        return None


@lru_cache(maxsize=1)
def _read(path: Path, device: torch.device) -> Whisper:
    return read_whisper(path).to(device)


def predict_lips(model: LawDNet, audio: Audio, progress: Progress = QUIET) -> NDArray[np.float32]:
    """For each frame, its `LipShape`'s measured fields and the probabilities of `LIP_CONTACTS`.

    Where nothing is said, all are 0.
    """
    filters, whisper = model.mel_encoder.filters, load_whisper(model, progress)
    power = mel_power(audio, filters.cpu().numpy())
    with torch.inference_mode():
        if model.audio_to_lip and whisper:
            predicted = _predict_with_whisper(model.audio_to_lip, whisper, audio, progress)
        else:
            predicted = model.mel_encoder(filters.new_tensor(log_mel(power))[None])[0].T
            predicted[:, 0] -= _OPENING_BIAS
            predicted = functional.pad(predicted, (0, len(LIP_CONTACTS)), value=-torch.inf)
        shapes, contacts = (
            predicted[:, :MEASURED_FIELDS].cpu().numpy(),
            predicted[:, MEASURED_FIELDS:].sigmoid().cpu(),
        )
    shapes = correct_for_teeth(np.minimum(RANGE_GAIN * shapes * SHAPE_SPREAD, _MAX_SHAPE))
    return np.hstack([shapes, contacts.numpy()]) * speech_activity(power)[:, None]


def _predict_with_whisper(
    audio_to_lip: AudioToLip, whisper: Whisper, audio: Audio, progress: Progress
) -> Tensor:
    """Predict in windows that overlap by half, and blend them with a Hann window."""
    like = audio_to_lip.filters
    spectrum = like.new_tensor(log_mel(mel_power(audio, like.cpu().numpy())))
    frames = len(spectrum) // STEPS_PER_FRAME
    span = min(_WINDOW_FRAMES, frames)
    taper = torch.hann_window(span + 2, periodic=False, device=like.device)[1:-1, None]
    total, weight = (
        like.new_zeros(frames, MEASURED_FIELDS + len(LIP_CONTACTS)),
        like.new_zeros(frames, 1),
    )
    for start in [*range(0, frames - span, _WINDOW_FRAMES // 2), frames - span]:
        progress.report("Listening", start / frames)
        part = spectrum[start * STEPS_PER_FRAME : (start + span) * STEPS_PER_FRAME]
        total[start : start + span] += taper * audio_to_lip(whisper(part[None]))[0]
        weight[start : start + span] += taper
    return total / weight
