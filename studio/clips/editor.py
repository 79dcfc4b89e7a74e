"""The clip in hand: what is shown of it, and every edit that can be made to it."""

from collections.abc import Hashable
from dataclasses import astuple, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from core.media.audio import Audio
from core.media.picture import Picture
from core.project.arranging import with_clip
from core.project.assets import NO_KEYPOINTS, Correction, Marks, UserClip
from core.project.clips import clip_performance
from core.runtime.progress import Progress
from core.tract.keypoints import Keypoints
from studio.bench import Bench
from studio.clips.footage import Viewing, view_clip
from studio.playback.player import Reel
from studio.playback.screen import Screen


class Editor(QObject):
    shown = Signal()  # another frame, or a new viewing

    def __init__(self, bench: Bench, screen: Screen) -> None:
        super().__init__(screen)
        self._bench, self._document, self._screen = bench, bench.document, screen
        self.viewing: Viewing | None = None
        self.frame = 0
        self.picture: Picture | None = None
        self.fault = ""
        self._asked: object = None

    @property
    def clip(self) -> UserClip:
        assert self._document.clip
        return self._document.clip

    @property
    def correction(self) -> Keypoints:
        """What the person has changed on this frame."""
        own = (each.keypoints for each in self.clip.corrections if each.frame == self.frame)
        return next(own, NO_KEYPOINTS)

    @property
    def keypoints(self) -> Keypoints:
        track = self.viewing.track if self.viewing else None
        return track.frames[self.frame].under(self.correction) if track else NO_KEYPOINTS

    @property
    def edges(self) -> dict[str, tuple[int, ...]]:
        """Frame numbers: the two of the trim and, once the clip is a sound's, its four marks."""
        if self.viewing is None:
            return {"trim": (), "marks": ()}
        marks = self.clip.symbol and (self.clip.marks or self.viewing.marks)
        return {"trim": self.viewing.frames_of(self.clip), "marks": astuple(marks) if marks else ()}

    def forget(self) -> None:
        self._asked = None

    def refresh(self) -> None:
        clip = self._document.clip
        lesson = replace(self._document.lesson, items=(), title="", clips=())
        if self.viewing and (clip is None or clip.id != self.viewing.clip.id):
            self._bench.previews.cancel()
            self.frame, self._asked = 0, None
            self._refuse("")
        side = min(self._screen.pixels_for((1, 1))[0], 900)
        if clip and (asked := (lesson, clip, (side, side))) != self._asked:
            self._asked = asked
            self._bench.previews.follow(partial(view_clip, *asked), self._load, self._refuse)

    def go_to(self, frame: int) -> None:
        if viewing := self.viewing:
            times = viewing.footage.times
            self._bench.player.scrub(times[frame] - times[viewing.frames_of(viewing.clip)[0]])

    def change(self, name: str, /, gesture: Hashable = None, **fields: Any) -> None:
        self._document.edit(
            name, with_clip(self._document.lesson, replace(self.clip, **fields)), gesture
        )

    def correct(self, name: str, correction: Keypoints, gesture: Hashable = None) -> None:
        """Replace this frame's correction."""
        kept = [each for each in self.clip.corrections if each.frame != self.frame]
        if correction.points or correction.contours:
            kept.append(Correction(self.frame, correction))
        self.change(name, gesture, corrections=tuple(kept))

    def set_edge(self, lane: str, number: int, frame: int) -> None:
        """An edge pushes the others of its lane ahead of it."""
        assert self.viewing
        edges = [
            min(at, frame) if n < number else max(at, frame) if n > number else frame
            for n, at in enumerate(self.edges[lane])
        ]
        if lane == "marks":
            self.change("Mark Clip", (lane, number), marks=Marks(*edges))
        else:
            times = self.viewing.footage.times
            whole = edges == [0, len(times) - 1]
            self.change(
                "Trim Clip", (lane, number), trim=None if whole else tuple(times[edges].tolist())
            )

    def _refuse(self, message: str) -> None:
        self.viewing = self.picture = None
        self.fault = message
        self._bench.player.load(None)
        self._screen.say("")
        self.shown.emit()

    def _load(self, viewing: Viewing) -> None:
        if self._document.clip is None or viewing.clip.id != self.clip.id:
            return
        footage, performance, rig = viewing.footage, viewing.performance, viewing.rig
        start, end = (float(footage.times[frame]) for frame in viewing.frames_of(viewing.clip))
        player, before = self._bench.player, self.viewing
        now = player.time + footage.times[before.frames_of(before.clip)[0]] if before else start

        def draw(time: float) -> tuple[int, Picture, Picture | None]:
            index, styled = footage.index(start + time), None
            if rig and performance:
                styled = rig.draw(performance.pose(footage.times[index] - start))
            return index, footage.picture(index), styled

        def show(drawn: tuple[int, Picture, Picture | None]) -> None:
            if self.viewing and self.viewing.clip.id == viewing.clip.id:
                self.frame, self.picture, styled = drawn
                self._screen.say(viewing.fault) if styled is None else self._screen.put(styled)
                self.shown.emit()

        def sound(speed: float, progress: Progress) -> Audio | None:
            return clip_performance(viewing.clip).at_speed(speed).audio

        self.viewing, self.fault = viewing, ""
        reel = Reel(end - start, draw, show, sound if performance else None, fps=footage.fps)
        player.load(reel, now - start)
