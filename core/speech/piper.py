"""A Piper voice (a VITS model) cut into three stages, so that we decide when each sound is said.

    symbols --encode--> a Gaussian for each token --(our timing)--> frames --flow--> latent frames
    --decode--> samples

Arrays of frames are (channels, frames); a frame is `HOP` samples.
"""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from core.languages.voice import Voice
from core.runtime.cache import is_intact, store
from core.runtime.downloads import fetch
from core.runtime.progress import QUIET, Progress

Floats = NDArray[Any]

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
    stages: dict[str, Any]

    def encode(self, symbols: str) -> TokenPrior:
        """The prior of a text. Tokens 2i and 2i + 1 belong to `symbols[i]`; the last is a blank."""
        tokens = "^" + "".join("_" + symbol for symbol in symbols) + "_$"
        ids = np.array([[self.token_ids[token][0] for token in tokens]], np.int64)
        no_noise = np.array([0, 1, 0], np.float32)
        outputs = self._run("encoder", ids, np.array([len(tokens)], np.int64), no_noise)
        mean, log_deviation, frames = (output[0, :, 1:-1] for output in outputs)
        return TokenPrior(mean, np.exp(log_deviation), np.ceil(frames[0]))

    def flow(self, frames: Floats) -> Floats:
        return self._run("flow", frames[None], np.ones_like(frames[None, :1]))[0][0]

    def decode(self, latent: Floats) -> Floats:
        """The samples, made in chunks, since the decoder needs a hundred times their memory."""
        chunks = []
        for start in range(0, latent.shape[1], CHUNK):
            first = max(start - RECEPTIVE_FIELD, 0)
            samples = self._run(
                "decoder", latent[None, :, first : start + CHUNK + RECEPTIVE_FIELD]
            )[0]
            chunks.append(samples.ravel()[(start - first) * HOP :][: CHUNK * HOP])
        return np.concatenate(chunks)

    def _run(self, stage: str, *inputs: NDArray[Any]) -> list[Floats]:
        return self.stages[stage].run(None, dict(zip(STAGES[stage][0], inputs, strict=True)))


_opened: dict[Path, PiperModel] = {}


def load_model(voice: Voice, progress: Progress = QUIET) -> PiperModel:
    """Open the voice, after downloading and splitting it the first time. Raises `Offline`."""
    model = voice.model.path
    if model not in _opened:
        settings = fetch(voice.settings)
        # The download is read, and so checked, only when its stages have to be made.
        if not all(is_intact(_stage_file(model, stage)) for stage in STAGES):
            _split_into_stages(fetch(voice.model, progress), progress)
        _opened[model] = _open_stages(model, settings)
    return _opened[model]


def _open_stages(model: Path, settings: Path) -> PiperModel:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Idle threads that spin would take the cores from the renderer.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every length of phrase
    stages = {stage: _session(_stage_file(model, stage), options) for stage in STAGES}
    values = json.loads(settings.read_bytes())
    return PiperModel(model, values["audio"]["sample_rate"], values["phoneme_id_map"], stages)


def _split_into_stages(model: Path, progress: Progress) -> None:
    """Write each stage's optimised graph beside the download, since making them takes seconds."""
    import onnx
    import onnx.utils

    whole = onnx.load(model)
    whole.graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None])
        for name in {name for stage in STAGES.values() for names in stage for name in names}
    )
    extractor = onnx.utils.Extractor(whole)
    for done, (stage, (inputs, outputs)) in enumerate(STAGES.items()):
        progress.report("Preparing the voice", done / len(STAGES))
        part = extractor.extract_model(inputs, outputs)
        del part.graph.value_info[:]
        store(_stage_file(model, stage), partial(_write_optimised, part.SerializeToString()))


def _write_optimised(graph: bytes, path: Path) -> None:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    _session(graph, options)


def _session(graph: Path | bytes, options: Any) -> Any:
    import onnxruntime

    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _stage_file(model: Path, stage: str) -> Path:
    import onnxruntime

    return model.with_suffix(f".{stage}-{onnxruntime.__version__}.onnx")
