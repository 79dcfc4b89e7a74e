"""Generate the benchmark's inputs. Each `size` argument is a scale factor, 1 or 10."""

import random
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from core.animation.timing import plan_timeline
from core.evaluation.voice.material import common_words
from core.export.scene_files import write_scenes
from core.lesson.lesson import Lesson, Utterance
from core.media.audio import Audio, read_audio, write_wav
from core.media.frame_cache import ClipFrameCache
from core.media.picture import resize, write_png
from core.media.scene import Frame, Scene
from core.pipeline.performance import animate
from core.pipeline.style_import import load_style
from core.pipeline.utterances import perform
from core.render.rig_factory import build_rig
from core.render.style import DEFAULT_STYLE
from core.tract.keypoints import Track
from core.tract.mapping import Affine
from core.tract.points_file import write_points

WORDS_PER_SENTENCE, ITEMS, CLIP_SECONDS = 4, 3, 2
CLIP_SIDE, CLIP_FPS = 256, 25


@dataclass(frozen=True)
class BenchmarkInputs:
    folder: Path
    scale: int
    seed: int
    face: Path | None

    @property
    def items(self) -> int:
        return ITEMS * self.scale

    @property
    def seconds(self) -> int:
        return CLIP_SECONDS * self.scale

    def words(self, count: int) -> list[str]:
        cache = self.folder / "common words.txt"
        if not cache.exists():
            cache.write_text(" ".join(common_words()), "utf-8")
        return random.Random(self.seed).choices(cache.read_text("utf-8").split(), k=count)

    def sentences(self, size: int) -> list[str]:
        words = self.words(WORDS_PER_SENTENCE * self.scale * size)
        starts = range(0, len(words), WORDS_PER_SENTENCE)
        return [
            f"{' '.join(words[start : start + WORDS_PER_SENTENCE]).capitalize()}."
            for start in starts
        ]

    def text(self, size: int) -> str:
        return " ".join(self.sentences(size))

    def list_file(self, lines: list[str]) -> Path:
        path = self.folder / f"list {len(lines)}.txt"
        path.write_text("\n".join(lines), "utf-8")
        return path

    def drawing(self, size: int) -> Path:
        """Return the default style as a user's flat picture of `size` megapixels, with one label.

        Its points are in a .json file beside it."""
        path = self.folder / f"drawing {size}.png"
        if not path.exists():
            style, side = load_style(DEFAULT_STYLE), round(1000 * size**0.5)
            picture, zoom = style.picture.copy(), Affine.resizing(side / len(style.picture))
            x, y = (style.keypoints.mouth_length() * np.array([0.8, 1.05])).astype(int).tolist()
            cv2.putText(picture, "tongue", (x, y), cv2.FONT_HERSHEY_SIMPLEX, 2, (0, 0, 0, 255), 3)
            write_png(resize(picture, (side, side)), path)
            track = Track(side, side, style.facing, (style.keypoints.moved(zoom),))
            write_points(track, path.with_suffix(".json"))
        return path

    def clip(self, size: int) -> Path:
        """Return a video of a speaking side view."""
        path = self.folder / f"clip {size}.mp4"
        if not path.exists():
            rig = build_rig(load_style("cartoon"), (CLIP_SIDE, CLIP_SIDE))
            performance = animate(plan_timeline(self.text(size)))
            scene = Scene(self.seconds * size, lambda time: Frame(rig.draw(performance.pose(time))))
            write_scenes([scene], path, fps=CLIP_FPS, sound=False)
        return path

    def recording(self, size: int) -> Path:
        """Return a recording of the voice saying `text(size)`."""
        path = self.folder / f"recording {size}.wav"
        if not path.exists() and (audio := perform(Lesson(), Utterance(self.text(size))).audio):
            write_wav(audio, path)
        return path

    def speech(self, size: int) -> Path:
        """Return the face video's own audio, repeated to the wanted length."""
        assert self.face
        path, audio = self.folder / f"speech {size}.wav", read_audio(self.face)
        samples = np.resize(audio.samples, self.seconds * size * audio.rate)
        write_wav(Audio(samples, audio.rate), path)
        return path

    def photo(self) -> Path:
        assert self.face
        write_png(ClipFrameCache(self.face)[0], path := self.folder / "photo.png")
        return path
