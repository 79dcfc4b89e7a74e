"""Read a clip frame by frame: a video, an animated or still picture, or a folder of frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from PIL import Image, ImageSequence

from core.media import raster, svg
from core.media.limits import check_seconds, read_file
from core.media.picture import Picture, Size, size_of
from core.media.picture_reading import read_picture
from core.media.signatures import START_BYTES, refuse_scan
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

# Picture files have no frame rate, so they get the default rate of exported frames.
FOLDER_FPS = 30.0
PICTURE_ENDINGS = {
    ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm", ".psd",
    ".avif", ".heic", ".heif", ".svg", ".svgz",
}  # fmt: skip
SIGNATURES = (
    b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"II*\0", b"MM\0*", b"8BPS", b"P5", b"P6",
    b"II+\0", b"MM\0+",
)  # fmt: skip
TIFF_SUBFILE_TYPE = 254
TIFF_PREVIEW_OR_MASK = 0b101


@dataclass(frozen=True, eq=False)
class ClipFrame:
    time: float
    picture: Picture


@dataclass(frozen=True)
class ClipInfo:
    """`size` is as a viewer shows it, and `fps` is the mean rate."""

    size: Size
    duration: float
    fps: float
    has_sound: bool = False


def is_clip(path: Path | str) -> bool:
    """Whether the path holds a sequence of frames rather than one still picture."""
    path = Path(path)
    return path.is_dir() or not is_picture_file(path) or len(_delays(path)) > 1


def probe_clip(path: Path | str) -> ClipInfo:
    path = Path(path)
    size = size_of(next(read_clip(path)).picture)
    if path.is_dir():
        return ClipInfo(size, len(_frame_files(path)) / FOLDER_FPS, FOLDER_FPS)
    if is_picture_file(path):
        delays = _delays(path).values()
        return ClipInfo(size, sum(delays), len(delays) / sum(delays))
    from core.media.video_reading import probe_video

    return ClipInfo(size, *probe_video(path))


def read_clip(path: Path | str, progress: Progress = QUIET) -> Iterator[ClipFrame]:
    """Yield at least one frame. All have the same size, and their times rise from 0."""
    path = Path(path)
    if path.is_dir():
        frames = _folder_frames(path)
    elif is_picture_file(path):
        frames = _picture_frames(path)
    else:
        from core.media.video_reading import video_frames

        frames = video_frames(path)
    first = next(frames, None)
    if first is None:
        raise InputError(f"{path} holds no frames; choose a video or a folder of pictures.")
    for time, picture, done in chain([first], frames):
        progress.report(f"Reading {path.name}", done)
        yield ClipFrame(time, picture)


def is_picture_file(path: Path) -> bool:
    start = read_file(path, START_BYTES)
    branded = start[4:12] in (*raster.HEIC_BRANDS, b"ftypavif") or start[8:12] == b"WEBP"
    return branded or start.startswith(SIGNATURES) or svg.is_svg(start)


def _delays(path: Path) -> dict[int, float]:
    """Return how many seconds each frame of a picture file is shown, by its index in the file."""
    data = read_file(path)
    if svg.is_svg(data):
        return {0: 1 / FOLDER_FPS}
    with raster.open_raster(data, str(path)) as image:
        if image.format == "TIFF":
            return dict.fromkeys(_tiff_pages(image, path), 1 / FOLDER_FPS)
        if image.format not in ("GIF", "PNG", "WEBP") or not getattr(image, "is_animated", False):
            return {0: 1 / FOLDER_FPS}
        delays, total = [], 0.0
        for frame in ImageSequence.Iterator(image):
            frame.load()
            # Browsers show a frame of 10 ms or less for 100 ms, and files rely on that.
            stated = frame.info.get("duration", 0)
            delays.append(stated / 1000 if stated > 10 else 0.1)
            check_seconds(total := total + delays[-1], str(path))
        return dict(enumerate(delays))


def _tiff_pages(image: Image.Image, path: Path) -> list[int]:
    size, pages = image.size, [0]
    for index, page in enumerate(ImageSequence.Iterator(image)):
        if not index or page.getexif().get(TIFF_SUBFILE_TYPE, 0) & TIFF_PREVIEW_OR_MASK:
            continue
        if page.size != size:
            raise InputError(f"{path} has pages of different sizes; keep only the clip's frames.")
        pages.append(index)
        check_seconds(len(pages) / FOLDER_FPS, str(path))
    return pages


def _picture_frames(path: Path) -> Iterator[tuple[float, Picture, float]]:
    delays = _delays(path)
    if len(delays) == 1:
        yield 0.0, read_picture(path), 0.0
        return
    time = 0.0
    with raster.open_raster(read_file(path), str(path)) as image:
        for index, delay in delays.items():
            image.seek(index)
            yield time, raster.from_image(image), index / (max(delays) + 1)
            time += delay


def _frame_files(folder: Path) -> list[Path]:
    from natsort import natsorted, ns

    files = (file for file in folder.glob("[!.]*") if file.suffix.lower() in PICTURE_ENDINGS)
    return natsorted(files, key=lambda file: file.stem, alg=ns.IGNORECASE)


def _folder_frames(folder: Path) -> Iterator[tuple[float, Picture, float]]:
    files = _frame_files(folder)
    if not files:
        for other in folder.glob("[!.]*"):
            if other.is_file() and other.stat().st_size:
                refuse_scan(read_file(other, START_BYTES), str(other))
    check_seconds(len(files) / FOLDER_FPS, str(folder))
    size = None
    for index, file in enumerate(files):
        picture = read_picture(file)
        if size_of(picture) != (size := size or size_of(picture)):
            raise InputError(
                f"{file} is not the same size as {files[0].name}; "
                "keep only the clip's frames in the folder."
            )
        yield index / FOLDER_FPS, picture, index / len(files)
