"""Something said: when each sound comes, how the mouth moves, and what is heard."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from core.animation.cascade import cascade
from core.animation.clip import Clip
from core.animation.motion import Motion
from core.animation.pitch import PitchCurve
from core.animation.timeline import Timeline
from core.media.audio import Audio
from core.media.picture import Picture
from core.media.scene import Scene
from core.phonetics.words import Phone
from core.render.pins.pin import Pin
from core.tract.pose import Pose

if TYPE_CHECKING:
    from core.render.captions.sheet import Counterpart
    from core.render.stage import Composition, Stage


@dataclass(frozen=True, eq=False)
class Performance:
    """Times are seconds of the output. The timeline of a clip with no text has no words."""

    timeline: Timeline
    pose: Callable[[float], Pose]
    audio: Audio | None = None
    clip: Callable[[float], Clip | None] = lambda time: None  # of the sound being shown
    keys: tuple[tuple[float, Phone], ...] = ()  # the time and phone of each key pose
    pitch: PitchCurve | None = None  # as measured, if a recording is heard
    pins: tuple[Pin, ...] = ()

    @property
    def duration(self) -> float:
        return self.timeline.duration

    def scene(
        self,
        stage: "Stage",
        note: str = "",
        picture: Picture | None = None,
        counterpart: "Counterpart | None" = None,
    ) -> Scene:
        return self.scene_of(self.composition(stage, note, picture, counterpart), stage)

    def scene_of(self, shown: "Composition", stage: "Stage") -> Scene:
        learned = stage.rig is not None and stage.style.is_learned
        return Scene(self.duration, shown.frame, self.audio, prepare=shown.prepare, learned=learned)

    def composition(
        self,
        stage: "Stage",
        note: str = "",
        picture: Picture | None = None,
        counterpart: "Counterpart | None" = None,
    ) -> "Composition":
        from core.render.pins.board import time_pins

        pins = time_pins(self.pins, self.timeline, self.keys)
        return stage.compose(
            self.timeline, self.pose, self.clip, note, picture, self.pitch, counterpart, pins
        )

    def at_speed(self, speed: float) -> "Performance":
        """The same movement played slower or faster. Its sound keeps its pitch."""
        ratio = speed / self.timeline.speed
        if ratio == 1:
            return self
        timeline = self.timeline.at_speed(speed)
        retimed = dict(zip(self.timeline.phones, timeline.phones, strict=True))
        return Performance(
            timeline,
            lambda time: self.pose(time * ratio),
            self.audio and stretch_audio(self.audio, ratio),
            lambda time: self.clip(time * ratio),
            tuple((time / ratio, retimed[phone]) for time, phone in self.keys),
            self.pitch and stretch_pitch(self.pitch, ratio),
            self.pins,
        )


def animate(timeline: Timeline, fps: float = 30) -> Performance:
    """The timeline's movement with the built-in clips and no sound."""
    return performance_of(timeline, cascade(timeline, fps))


def performance_of(timeline: Timeline, motion: Motion, audio: Audio | None = None) -> Performance:
    def clip(time: float) -> Clip | None:
        hold = motion.hold_at(time)
        return hold.clip if hold else None

    # A hold may have been lengthened to include a frame. Keep each key time within its phone, so
    # that the caption highlights that phone.
    keys = (
        (min(max(time, phone.start), phone.end - 1e-6), phone)
        for hold in motion.holds
        if (phone := hold.phone)
        for time in hold.key_times
    )
    return Performance(timeline, motion.pose_at, audio, clip, tuple(keys))


def stretch_pitch(pitch: PitchCurve, speed: float) -> PitchCurve:
    return lambda times: pitch(times * speed)


def stretch_audio(audio: Audio, speed: float) -> Audio:
    if speed == 1:
        return audio
    from core.speech.stretching import stretch

    return stretch(audio, speed)
