"""A Piper voice (a VITS model) cut into three stages, so that we decide when each sound is said.

    symbols --encode--> a Gaussian for each token --(our timing)--> frames --flow--> latent frames
    --decode--> samples

Arrays of frames are (channels, frames); a frame is `HOP` samples.
"""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from core.languages.voice import Voice
from core.runtime.cache import cached_file
from core.runtime.progress import QUIET, Progress
from core.speech.level_meter import LevelMeter, fit_meter
from core.speech.stages import Floats, Stages, load_stages
from core.speech.voice_files import voice_file

HOP = 256
CHUNK = 400  # frames decoded at once
RECEPTIVE_FIELD = 14  # frames to either side that affect a sample
# Each stage's inputs and outputs, by their names in the published graphs.
STAGES = {
    "encoder": (
        ["input", "input_lengths", "scales"],
        ["/enc_p/Split_output_0", "/enc_p/Split_output_1", "/Mul_1_output_0"],
    ),
    "flow": (["/Add_output_0", "/Cast_2_output_0"], ["/Mul_7_output_0"]),
    "decoder": (["/Mul_7_output_0"], ["output"]),
}


@dataclass(frozen=True, eq=False)
class TokenPrior:
    """The Gaussian and the length of each token. Each symbol has two: a blank, and then itself."""

    mean: Floats
    deviation: Floats
    frames: Floats  # how long the voice would hold it

    @property
    def edges(self) -> Floats:
        """The frame at which each token starts at the voice's own pace, and the last one's end."""
        return np.cumsum(np.r_[0, np.round(self.frames)])

    def sample(self, positions: Floats, noise_scale: Floats | float) -> Floats:
        """Draw one frame for each position, which is a time in frames at the voice's own pace."""
        tokens = np.searchsorted(self.edges[1:-1], positions, side="right")
        noise = np.random.default_rng(0).standard_normal((len(tokens), len(self.mean)), np.float32)
        return self.mean[:, tokens] + noise.T * np.float32(noise_scale) * self.deviation[:, tokens]


@dataclass(frozen=True, eq=False)
class PiperModel:
    path: Path
    rate: int
    token_ids: dict[str, list[int]]
    stages: Stages

    @lru_cache(maxsize=32)  # noqa: B019  A model is never closed. Each speed reads the same text.
    def encode(self, symbols: str) -> TokenPrior:
        """The prior of a text. Tokens 2i and 2i + 1 belong to `symbols[i]`; the last is a blank."""
        tokens = "^" + "".join("_" + symbol for symbol in symbols) + "_$"
        ids = np.array([[self.token_ids[token][0] for token in tokens]], np.int64)
        no_noise = np.array([0, 1, 0], np.float32)
        outputs = self.stages.run("encoder", ids, np.array([len(tokens)], np.int64), no_noise)
        mean, log_deviation, frames = (output[0, :, 1:-1] for output in outputs)
        return TokenPrior(mean, np.exp(log_deviation), np.ceil(frames[0]))

    def flow(self, frames: Floats) -> Floats:
        return self.stages.run("flow", frames[None], np.ones_like(frames[None, :1]))[0][0]

    def decode(self, latent: Floats) -> Floats:
        """The samples, made in chunks, since the decoder needs a hundred times their memory."""
        chunks = []
        for start in range(0, latent.shape[1], CHUNK):
            first = max(start - RECEPTIVE_FIELD, 0)
            samples = self.stages.run(
                "decoder", latent[None, :, first : start + CHUNK + RECEPTIVE_FIELD]
            )[0]
            chunks.append(samples.ravel()[(start - first) * HOP :][: CHUNK * HOP])
        return np.concatenate(chunks)


_opened: dict[Path, PiperModel] = {}


def load_piper(voice: Voice, progress: Progress = QUIET) -> PiperModel:
    """Open the voice, after downloading and splitting it the first time. Raises `Offline`."""
    path = voice.model.path
    if path not in _opened:
        values = json.loads(voice_file(voice.settings).read_bytes())
        stages = load_stages(voice.model, list(STAGES), lambda graph: STAGES, progress)
        _opened[path] = PiperModel(
            path, values["audio"]["sample_rate"], values["phoneme_id_map"], stages
        )
    return _opened[path]


@cache
def load_meter(model: PiperModel, calibration_text: str) -> LevelMeter:
    """The voice's meter, which is fitted on the text the first time and kept beside the voice."""

    def fit(draft: Path) -> None:
        prior = model.encode(calibration_text)
        latent = model.flow(prior.sample(np.arange(prior.edges[-1], dtype=np.float32), 0.5))
        np.save(draft, fit_meter(latent, model.decode(latent), model.rate).weights)

    return LevelMeter(np.load(cached_file(model.path.with_suffix(".meter.npy"), fit)))
