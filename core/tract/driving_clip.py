"""Link poses to the clip frames that they were read from, for renderers that use the frames."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from core.media.picture import Picture
from core.tract.keypoints import Track
from core.tract.pose import Pose


@dataclass(frozen=True, eq=False)
class DrivingClip:
    """A tracked clip whose movement drives an animation."""

    track: Track
    pictures: Callable[[], Iterable[Picture]]  # decodes the clip anew; one picture a frame

    def poses(self, pose: Callable[[float], Pose], start: float = 0.0) -> Callable[[float], Pose]:
        """Wrap `pose` so that each result carries its frame. Time 0 is `start` in the clip."""
        return lambda time: DrivingFrame(self, start + time).attach_to(pose(time))


@dataclass(frozen=True)
class DrivingFrame:
    """The frame of a driving clip at one time, in seconds."""

    clip: DrivingClip
    time: float

    def attach_to(self, pose: Pose) -> Pose:
        return DrivenPose(**vars(pose), frame=self)


@dataclass(frozen=True, eq=False)
class DrivenPose(Pose):
    frame: DrivingFrame = field(kw_only=True)


def driving_frame_of(pose: Pose) -> DrivingFrame | None:
    return pose.frame if isinstance(pose, DrivenPose) else None
