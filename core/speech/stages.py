"""Cut a published ONNX model into stages, so that we can set the values that pass between them."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Lock
from typing import Any

from numpy.typing import NDArray

from core.runtime.cache import is_intact, store
from core.runtime.downloads import Download
from core.runtime.progress import Progress
from core.speech.voice_files import voice_file

Floats = NDArray[Any]
Cuts = Mapping[str, tuple[Sequence[str], Sequence[str]]]  # each stage's input and output values


@dataclass(frozen=True, eq=False)
class Stages:
    """Each stage is opened when it is first run."""

    model: Download
    sessions: dict[str, Any] = field(default_factory=dict)
    _opening: Lock = field(default_factory=Lock)

    def run(self, stage: str, *inputs: Floats) -> list[Floats]:
        session = self.sessions.get(stage) or self.open(stage)
        names = (each.name for each in session.get_inputs())
        return session.run(None, dict(zip(names, inputs, strict=True)))

    def open(self, stage: str) -> Any:
        with self._opening:
            if stage not in self.sessions:
                self.sessions[stage] = _open(_stage_file(self.model, stage))
        return self.sessions[stage]


_opened: dict[Path, Stages] = {}
_checking = Lock()


def load_stages(
    model: Download, names: Sequence[str], cuts: Callable[[Any], Cuts], progress: Progress
) -> Stages:
    """The stages of those names. `cuts` finds them in the model's graph. Raises `Offline`."""
    if stages := _prepared(model, names):
        return stages
    # The download is read, and so checked, only when its stages have to be made.
    _split(model, cuts, progress)
    return _opened.setdefault(model.path, Stages(model))


def open_prepared_stages(model: Download, names: Sequence[str]) -> None:
    """Open the stages ahead of their use, if they are all in the cache. It releases the GIL."""
    with suppress(Exception):  # the thread that runs a stage meets the same error, and reports it
        if stages := _prepared(model, names):
            for stage in names:
                stages.open(stage)


def _prepared(model: Download, names: Sequence[str]) -> Stages | None:
    with _checking:
        if model.path not in _opened and all(is_intact(_stage_file(model, n)) for n in names):
            _opened[model.path] = Stages(model)
        return _opened.get(model.path)


def _split(model: Download, cuts: Callable[[Any], Cuts], progress: Progress) -> None:
    """Write each stage's optimised graph into the cache, since making them takes seconds."""
    import onnx
    import onnx.utils

    whole = onnx.load(voice_file(model, progress))
    graph, stages = whole.graph, cuts(whole.graph)
    known = {value.name for value in (*graph.input, *graph.output, *graph.value_info)}
    graph.value_info.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1, None, None])
        for name in {name for stage in stages.values() for names in stage for name in names} - known
    )
    extractor = onnx.utils.Extractor(whole)
    model.path.parent.mkdir(parents=True, exist_ok=True)
    for done, (stage, (inputs, outputs)) in enumerate(stages.items()):
        progress.report("Preparing the voice", done / len(stages))
        part = extractor.extract_model(list(inputs), list(outputs))
        del part.graph.value_info[:]
        store(_stage_file(model, stage), partial(_write_optimised, part.SerializeToString()))


def _write_optimised(graph: bytes, path: Path) -> None:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    options.optimized_model_filepath = str(path)
    _session(graph, options)


def _open(path: Path) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    # Idle threads that spin would take the cores from the renderer.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.enable_mem_pattern = False  # it would keep a plan for every length of phrase
    return _session(path, options)


def _session(graph: Path | bytes, options: Any) -> Any:
    import onnxruntime

    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def _stage_file(model: Download, stage: str) -> Path:
    import onnxruntime

    return model.path.with_suffix(f".{stage}-{onnxruntime.__version__}.onnx")
