"""Time lip sync of a real face through the command, and compare it with copying the video."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.inputs import BenchmarkInputs
from benchmarks.measuring import Measurement, TableRow, result_row, run_tonguetip, scaling_row
from core.evaluation.lawdnet.speed import network_rate, pipeline_rates
from core.networks.lipsync_weights import load_lawdnet


def rows(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    if not inputs.face:
        yield result_row("Lip sync", "not measured; give `--face VIDEO`")
        return

    def dub(face: Path, size: int) -> Measurement:
        return run_tonguetip("lipsync", face, inputs.speech(size), "-o", inputs.folder / "face.mp4")

    dub(inputs.photo(), 1)  # Warm up: fetch the models.
    yield scaling_row("`lipsync` of a photo", inputs.seconds, "s", partial(dub, inputs.photo()))
    yield scaling_row("`lipsync` of a video", inputs.seconds, "s", partial(dub, inputs.face))
    model = load_lawdnet(device="cpu")
    dubbing, copying = pipeline_rates(inputs.face, model)
    yield result_row("Copying a 720p video", f"{copying:.0f} frames/s")
    yield result_row("Lip sync of that video", f"{dubbing:.0f} frames/s")
    yield result_row("The network alone", f"{network_rate(model):.0f} frames/s")
