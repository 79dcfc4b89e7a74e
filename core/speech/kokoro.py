"""A Kokoro voice (a StyleTTS 2 model) cut into stages, so that we set its timing and its pitch.

    symbols --encode--> features of each token --(its own timing, our pitch)--> latent frames
    --(our timing)--> latent frames --decode, with our pitch--> samples

Arrays of frames are (channels, frames). A latent frame is `HOP` samples, and a token lasts a whole
number of pairs of them.
"""

import json
import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from core.languages.voice import Voice
from core.runtime.cache import cached_file
from core.runtime.progress import QUIET, Progress
from core.speech.level_meter import LevelMeter, fit_meter
from core.speech.stages import Cuts, Floats, Stages, load_stages
from core.speech.voice_files import voice_file

RATE, HOP = 24_000, 300
CHUNK, RECEPTIVE_FIELD = 400, 8  # frames: decoded at once, and to either side that affect a sample
STYLE_ROW = 60  # a voice has a style for each length of text; this is that of a plain sentence
HARMONICS, HARMONIC_SIZE, VOICED_NOISE, UNVOICED_NOISE = 9, 0.1, 0.003, 0.033  # as it was trained
UNVOICED = 10  # a pitch below this many hertz means none

STAGES = ("encoder", "contours", "body", "statistics", "generator")
_GENERATOR = "/decoder/decoder/generator/"


def _cuts(graph: Any) -> Cuts:
    """The generator normalises each layer by its mean and variance over time, which would flatten
    a lone vowel and raise its silence. So those become inputs, and are measured once on sentences.
    """
    means = [
        node.output[0]
        for node in graph.node
        if node.op_type == "ReduceMean" and node.name.startswith(_GENERATOR)
    ]
    tokens = ["/encoder/Transpose_output_0", "/encoder/text_encoder/Transpose_2_output_0"]
    contours = ["/encoder/F0_proj/Conv_output_0", "/encoder/N_proj/Conv_output_0"]
    latent = "/decoder/decoder/decode.3/Div_4_output_0"
    inputs = [latent, f"{_GENERATOR}m_source/l_sin_gen/Mul_6_output_0", "style"]
    return {
        "encoder": (["input_ids", "style", "speed"], [*tokens, "/encoder/Div_output_0"]),
        "contours": (["/encoder/MatMul_output_0", "style"], contours),
        "body": (["/encoder/MatMul_1_output_0", *contours, "style"], [latent]),
        "statistics": (inputs, ["waveform", *means]),
        "generator": ([*inputs, *means], ["waveform"]),
    }


@dataclass(frozen=True, eq=False)
class Reading:
    """A text as the voice would say it."""

    features: Floats  # one for each pair of frames
    edges: Floats  # the frame at which each symbol starts, and the last one's end
    hertz: Floats  # at each frame
    energy: Floats


@dataclass(frozen=True, eq=False)
class KokoroModel:
    stages: Stages
    token_ids: dict[str, int]
    style: Floats
    calibration_file: Path

    def read(self, symbols: str, held: tuple[int, int] = (0, 0)) -> Reading:
        """`held` is the index of a symbol, and the frames by which to lengthen it."""
        ids = np.array([[0, *(self.token_ids[symbol] for symbol in symbols), 0]], np.int64)
        prosody, text, lengths = self.stages.run("encoder", ids, self.style, np.ones(1, np.float32))
        lengths = np.maximum(np.round(lengths[0]), 1).astype(int)
        lengths[held[0] + 1] += held[1] // 2
        hertz, energy = self.stages.run("contours", prosody.repeat(lengths, axis=2), self.style)
        edges = 2 * np.cumsum(lengths)[:-1]
        return Reading(text[0].repeat(lengths, axis=1), edges, hertz[0, 0], energy[0, 0])

    def latent(self, reading: Reading) -> Floats:
        contours = (each[None, None].astype(np.float32) for each in (reading.hertz, reading.energy))
        return self.stages.run("body", reading.features[None], *contours, self.style)[0][0]

    def decode(self, latent: Floats, hertz: Floats, statistics: list[Floats]) -> Floats:
        """The samples, made in chunks to save memory. `hertz` is the pitch at each of them."""
        source, chunks = _source(hertz), []
        for start in range(0, latent.shape[1], CHUNK):
            first, last = max(start - RECEPTIVE_FIELD, 0), start + CHUNK + RECEPTIVE_FIELD
            inputs = latent[None, :, first:last], source[:, first * HOP : last * HOP], self.style
            samples = self.stages.run("generator", *inputs, *statistics)[0]
            chunks.append(samples.ravel()[(start - first) * HOP :][: CHUNK * HOP])
        return np.concatenate(chunks)


_opened: dict[Path, KokoroModel] = {}


def load_kokoro(voice: Voice, progress: Progress = QUIET) -> KokoroModel:
    """Open the voice, after downloading and splitting it the first time. Raises `Offline`."""
    assert voice.style is not None
    path = voice.style.path
    if path not in _opened:
        # The small files come first, so that a missing one costs no long download.
        style = np.fromfile(voice_file(voice.style), np.float32).reshape(-1, 1, 256)[STYLE_ROW]
        token_ids = json.loads(voice_file(voice.settings).read_bytes())["model"]["vocab"]
        stages = load_stages(voice.model, STAGES, _cuts, progress)
        _opened[path] = KokoroModel(stages, token_ids, style, path)
    return _opened[path]


@cache
def calibrate(model: KokoroModel, text: str) -> tuple[LevelMeter, list[Floats]]:
    """The voice's level meter and its generator's statistics, which are kept beside the voice."""

    def measure(draft: Path) -> None:
        reading = model.read(text)
        latent, source = model.latent(reading), _source(reading.hertz.repeat(HOP))
        samples, *statistics = model.stages.run("statistics", latent[None], source, model.style)
        del model.stages.sessions["statistics"]
        with draft.open("wb") as file:
            np.savez(file, fit_meter(latent, samples.ravel(), RATE).weights, *statistics)

    path = model.calibration_file.with_suffix(f".{zlib.crc32(text.encode()):08x}.npz")
    with np.load(cached_file(path, measure)) as arrays:
        weights, *statistics = arrays.values()
    return LevelMeter(weights), statistics


def _source(hertz: Floats) -> Floats:
    """What the generator shapes into speech: harmonics of the pitch at each sample, and noise."""
    voiced = (hertz > UNVOICED)[:, None]
    phase = (2 * np.pi * (np.cumsum(hertz, dtype=float) / RATE % 1)).astype(np.float32)
    harmonics = HARMONIC_SIZE * np.sin(phase[:, None] * np.arange(1, HARMONICS + 1, dtype="f4"))
    noise = np.random.default_rng(0).standard_normal(harmonics.shape, np.float32)
    return np.where(voiced, harmonics + VOICED_NOISE * noise, UNVOICED_NOISE * noise)[None]
