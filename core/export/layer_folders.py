"""Each layer of the frame as a folder of frames, for a compositor to stack."""

import glob
from functools import partial
from pathlib import Path

from core.export.batch import ExportBatch
from core.export.file_names import FileNamer, numbered
from core.export.key_poses import Run, runs_of
from core.export.options import ExportOptions
from core.export.scene_files import write_take
from core.media.audio import join_sounds, write_wav
from core.media.folder import FRAME_GLOB, SOUND_NAME
from core.media.scene import Scene, frame_count
from core.pipeline.appearance import stage_for
from core.pipeline.takes import Take, still_scene
from core.render.separate.frame import separate_frames
from core.render.stage import Stage
from core.runtime.errors import InputError

_LAYER_GLOBS = (f"[0-9][0-9] *[a-z]/{FRAME_GLOB}", SOUND_NAME)


def write_layer_folders(batch: ExportBatch, out: Path, options: ExportOptions) -> None:
    """Everything plays once. Of several utterances, each has a folder that holds its layers."""
    places = _places(batch)
    if not (every := [place for own in places for place in own]):
        raise InputError(f"The lesson has no sounds to put in {batch.out}; add some words first.")
    patterns = [glob.escape(place) + each for place in every for each in _LAYER_GLOBS]
    folder, written = batch.outputs.folder(out, patterns, "layers"), set[str]()
    for entry, runs in batch.each(lambda item: runs_of(batch.lesson, item, True, batch.progress)):
        for place, run in zip(places[entry.number - 1], runs, strict=True):
            _write_run(
                batch, stage_for(batch.lesson.shown_for(entry.item)), run, folder.draft / place
            )
            written.add(place)
    left_out = (place for place in every if place not in written)
    folder.kept += (glob.escape(place) + each for place in left_out for each in _LAYER_GLOBS)


def _places(batch: ExportBatch) -> list[list[str]]:
    """For each item, the folder of each of its utterances. It ends in a slash, or is empty."""
    items, namer = batch.lesson.items, FileNamer("{number} {text}", ("number", "text"))
    texts = [
        [item.label] if item.kind == "clip" else [said.text for said in item.utterances]
        for item in items
    ]
    if sum(map(len, texts)) == 1:
        return [[""] * len(own) for own in texts]
    return [
        [namer.name({"number": numbered(number, len(items)), "text": text}) + "/" for text in own]
        for number, own in enumerate(texts, 1)
    ]


def _write_run(batch: ExportBatch, stage: Stage, run: Run, folder: Path) -> None:
    performance = run.performance
    frames, fps = separate_frames(stage, run.composition(stage)), batch.lesson.appearance.fps
    layers = (it for it in frames.layers if it.moves or frames.frame(it, 0).background.any())
    for number, layer in enumerate(layers, 1):
        scene = Scene(performance.duration, partial(frames.frame, layer))
        if not layer.moves:
            scene = still_scene(scene.frame(0), scene.duration)
        write_take(Take(scene), folder / f"{number:02d} {layer.name}", fps, batch.progress)
    if performance.audio:
        sound = join_sounds([(performance.audio, frame_count(performance.duration, fps))], fps)
        write_wav(sound, folder / SOUND_NAME)
