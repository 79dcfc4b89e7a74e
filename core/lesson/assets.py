"""An artist's styles and clips. What was detected and what a person corrected are kept apart.

Coordinates are pixels of the original picture or clip, before any crop or flip, so corrections
survive a new crop and a new detection. These fields are the project file's format.
"""

import uuid
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from core.lesson.media import Media
from core.lesson.transcripts import Transcript
from core.media.box import Box
from core.render.options import LabelMode, RendererName
from core.render.pointer_choice import PointerChoice
from core.rigging.edits import Edit
from core.rigging.selection import PixelPoint
from core.tract.keypoints import Facing, Keypoints, Track
from core.tract.pose import Pose

Index = Annotated[int, Meta(ge=0, le=1_000_000)]
MouthShape = Annotated[str, Meta(pattern=r"^[A-HX]\Z")]

NO_KEYPOINTS = Keypoints({}, {})


def new_id() -> str:
    return uuid.uuid4().hex[:12]


@dataclass(frozen=True)
class CropBox:
    x: Index
    y: Index
    width: Annotated[int, Meta(ge=1, le=1_000_000)]
    height: Annotated[int, Meta(ge=1, le=1_000_000)]

    def within(self, whole: Box) -> Box:
        """The part of the crop inside the picture, or the whole picture if they do not overlap."""
        box = Box(self.x, self.y, self.width, self.height).within(whole)
        return box if min(box.size) else whole


@dataclass(frozen=True)
class StoredLayer:
    """A part or a label as a PNG, and where its top left pixel lies."""

    name: str
    x: Index
    y: Index
    picture: Media


@dataclass(frozen=True)
class Cut:
    """The layers that a picture was cut into, and the points from which it was cut.

    A file whose artist named the parts holds its own layers, so none are stored for it.
    """

    keypoints: Keypoints
    facing: Facing
    layers: Annotated[tuple[StoredLayer, ...], Meta(max_length=1000)]


@dataclass(frozen=True)
class Reshape:
    """A key pose of a phoneme as the artist redrew it, for every use or as a named variant."""

    symbol: str
    key: Index
    pose: Pose
    variant: str = ""


@dataclass(frozen=True)
class UserStyle:
    name: str
    picture: Media | None = None  # None: the built-in style of this name
    crop: CropBox | None = None
    flipped: bool = False
    facing: Facing = "left"
    detected: Keypoints | None = None
    corrected: Keypoints = NO_KEYPOINTS
    cut: Cut | None = None  # None: the picture is cut when its layers are needed
    edits: tuple[Edit, ...] = ()  # applied to the layers in order
    # Labels, by layer name, that are shown otherwise than the lesson's look says.
    label_modes: tuple[tuple[str, LabelMode], ...] = ()
    pointers: Annotated[tuple[PointerChoice, ...], Meta(max_length=1000)] = ()
    reshapes: tuple[Reshape, ...] = ()
    renderer: RendererName = "auto"
    weights: Media | None = None  # the learned renderer's, fine-tuned, as safetensors


@dataclass(frozen=True)
class FaceDrawing:
    """An artist's own front view, with the left, right, top and bottom of its mouth."""

    picture: Media
    mouth: tuple[PixelPoint, PixelPoint, PixelPoint, PixelPoint]


@dataclass(frozen=True)
class MouthSet:
    """An artist's own front view: a whole picture for each of Rhubarb Lip Sync's mouth shapes."""

    name: str  # of the folder or file that they came from
    drawings: Annotated[tuple[tuple[MouthShape, Media], ...], Meta(max_length=9)]


@dataclass(frozen=True)
class FrameCorrection:
    """Only the points and contours that a person moved on one frame."""

    frame: Index
    keypoints: Keypoints


@dataclass(frozen=True)
class HoldFrames:
    """The frames at which the approach starts, the hold starts and ends, and the release ends."""

    start: Index
    hold_start: Index
    hold_end: Index
    end: Index


@dataclass(frozen=True)
class Levels:
    """How a clip's frames are shown. Tracking reads them as they are."""

    brightness: Annotated[float, Meta(ge=-1, le=1)] = 0.0
    contrast: Annotated[float, Meta(ge=-1, le=1)] = 0.0


@dataclass(frozen=True)
class UserClip:
    name: str
    media: Media
    crop: CropBox | None = None
    trim: tuple[float, float] | None = None  # seconds
    detected: Track | None = None  # of every frame, including those outside the trim
    corrections: tuple[FrameCorrection, ...] = ()
    marks: HoldFrames | None = None
    symbol: str = ""  # the phoneme that it stands in for
    # The side of a pixel in millimetres, from the scan or the user. None: it is not known.
    pixel_size: Annotated[float, Meta(gt=0, le=100)] | None = None
    transcript: Transcript | None = None
    gives_shapes: bool = False  # whether the sounds of its transcript shape the lesson's words
    levels: Levels = Levels()
    id: str = field(default_factory=new_id)
