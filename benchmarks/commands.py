"""Time whole commands, from the start of the process to its end."""

from collections.abc import Iterator
from functools import partial

from benchmarks.inputs import CLIP_FPS, CLIP_SIDE, BenchmarkInputs
from benchmarks.measuring import (
    SIZE_FACTORS,
    Measurement,
    TableRow,
    median,
    result_row,
    run_tonguetip,
    scaling_row,
)

MINIMAL_FRAMES = ("--size", "64x64", "--fps", 1)
SMALL_FRAMES = ("--size", "640x360", "--fps", "10")
LINES = 100


def start(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    out, (word,) = inputs.folder / "word.mp4", inputs.words(1)
    for title, args, target in (
        ("`phones` of one word", ("phones", word), ""),
        ("`say` of one word, silent", ("say", word, "--voice", "none", "-o", out), "1 s"),
        ("`say` of one word, American voice", ("say", word, "-o", out), "1.5 s"),
        ("`say` of one word, British voice", ("say", word, "--accent", "gb", "-o", out), "1.5 s"),
    ):
        run_tonguetip(*args)  # Warm up the caches.
        cost = median([run_tonguetip(*args) for _ in range(3)])
        yield result_row(title, f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB", target)


def speech(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    def read(size: int) -> Measurement:
        return run_tonguetip("phones", "--from", inputs.list_file(inputs.sentences(LINES * size)))

    def speak(accent: str, size: int) -> Measurement:
        out = inputs.folder / "speech.mp4"
        return run_tonguetip(
            "say", inputs.text(size), "--accent", accent, *MINIMAL_FRAMES, "-o", out
        )

    def align(size: int) -> Measurement:
        return run_tonguetip("phones", inputs.text(size), "--audio", inputs.recording(size))

    yield scaling_row("`phones --from`", LINES * inputs.scale, "sentences", read)
    yield scaling_row("American voice", inputs.scale, "sentences", partial(speak, "us"))
    yield scaling_row("British voice", inputs.scale, "sentences", partial(speak, "gb"))
    yield scaling_row("`phones --audio`", inputs.scale, "sentences", align)


def vision(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    points, film = inputs.folder / "points.json", inputs.folder / "moved.mp4"

    def rig(size: int) -> Measurement:
        drawing = inputs.drawing(size)
        style = ("--style", drawing, "--points", drawing.with_suffix(".json"))
        return run_tonguetip("say", "key", *style, "--voice", "none", "-o", film)

    def detect(size: int) -> Measurement:
        return run_tonguetip("detect", inputs.drawing(size), "-o", points)

    def track(size: int) -> Measurement:
        return run_tonguetip("detect", inputs.clip(size), "-o", points)

    def transfer(size: int) -> Measurement:
        return run_tonguetip("transfer", "textbook", inputs.clip(size), "--bare", "-o", film)

    yield scaling_row("`detect` on a drawing", 1, "megapixels", detect)
    yield scaling_row("`say` of a word, rigging a drawing from its points", 1, "megapixels", rig)
    clip = f"{CLIP_SIDE}x{CLIP_SIDE} at {CLIP_FPS} frames/s"
    yield scaling_row(f"`detect` on a clip, {clip}", inputs.seconds, "s", track)
    yield scaling_row("`transfer --bare` of that clip", inputs.seconds, "s", transfer)


def films(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    def say(name: str, options: tuple[str, ...], size: int) -> Measurement:
        out = f"{inputs.folder}/{name}"
        return run_tonguetip("say", inputs.text(size), "--voice", "none", *options, "-o", out)

    names = ("a.mp4", "a.webm", "a.gif", "a.png", "frames/")
    for name, options in (*((name, ()) for name in names), ("a.mp4", ("--renderer", "learned"))):
        title = f"`say {' '.join((*options, '-o', name))}`"
        yield scaling_row(title, inputs.scale, "sentences", partial(say, name, options))


def lessons(inputs: BenchmarkInputs) -> Iterator[TableRow]:
    projects = {size: inputs.folder / f"{size}.tonguetip" for size in SIZE_FACTORS}

    def new(size: int) -> Measurement:
        word_list = inputs.list_file(inputs.words(inputs.items * size))
        return run_tonguetip("new", projects[size], "--from", word_list, "--replace")

    def export(name: str, options: tuple[str, ...], size: int) -> Measurement:
        return run_tonguetip(
            "export", projects[size], "--replace", *options, "-o", f"{inputs.folder}/{name}"
        )

    yield scaling_row("`new`", inputs.items, "words", new)
    # `films` already measures full-size frames, which would double this part's time.
    for *options, name in (
        *([name] for name in ("a.pptx", "a.html", "a.pdf", "a.png", "a.svg", "a.srt")),
        ["--cards", "a.pdf"],
        *([*SMALL_FRAMES, name] for name in ("a.mp4", "a.mov", "items/")),
        [*SMALL_FRAMES, "--layers", "layers/"],
    ):
        title = f"`export {' '.join((*options, '-o', name))}`"
        yield scaling_row(title, inputs.items, "words", partial(export, name, tuple(options)))
