"""Read a clip frame by frame: a video, a scan, an animated or still picture, or a folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from core.media import svg
from core.media.limits import check_seconds, read_file
from core.media.picture import Picture, Size, size_of
from core.media.picture_reading import read_picture
from core.media.scans.reading import ASSUMED_FPS, is_scan, read_scan
from core.media.signatures import HEIC_BRANDS, START_BYTES, TIFF_SIGNATURES, scan_format
from core.runtime.errors import InputError
from core.runtime.progress import QUIET, Progress

PICTURE_ENDINGS = {
    ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm", ".psd",
    ".avif", ".heic", ".heif", ".svg", ".svgz",
}  # fmt: skip
SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"BM", b"8BPS", b"P5", b"P6", *TIFF_SIGNATURES)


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
    return path.is_dir() or not is_picture_file(path) or is_scan(path) or len(_delays(path)) > 1


def probe_clip(path: Path | str) -> ClipInfo:
    path = Path(path)
    if is_scan(path):
        scan = read_scan(path)
        return ClipInfo(scan.size, scan.times[-1] + 1 / scan.fps, scan.fps)
    size = size_of(next(read_clip(path)).picture)
    if path.is_dir():
        return ClipInfo(size, len(_frame_files(path)) / ASSUMED_FPS, ASSUMED_FPS)
    if is_picture_file(path):
        delays = _delays(path)
        return ClipInfo(size, sum(delays), len(delays) / sum(delays))
    from core.media.video_reading import probe_video

    return ClipInfo(size, *probe_video(path))


def read_clip(path: Path | str, progress: Progress = QUIET) -> Iterator[ClipFrame]:
    """Yield at least one frame. All have the same size, and their times rise from 0."""
    path = Path(path)
    if is_scan(path):
        frames = _scan_frames(path)
    elif path.is_dir():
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
    branded = start[4:12] in (*HEIC_BRANDS, b"ftypavif") or start[8:12] == b"WEBP"
    is_picture = branded or start.startswith(SIGNATURES) or svg.is_svg(start)
    return is_picture and not scan_format(start)  # a DICOM file may start as a TIFF


def _delays(path: Path) -> list[float]:
    """Return how many seconds each frame of a picture file is shown."""
    from PIL import ImageSequence

    from core.media import raster

    data = read_file(path)
    if svg.is_svg(data):
        return [1 / ASSUMED_FPS]
    with raster.open_raster(data, str(path)) as image:
        if image.format not in ("GIF", "PNG", "WEBP") or not getattr(image, "is_animated", False):
            return [1 / ASSUMED_FPS]
        delays, total = [], 0.0
        for frame in ImageSequence.Iterator(image):
            frame.load()
            # Browsers show a frame of 10 ms or less for 100 ms, and files rely on that.
            stated = frame.info.get("duration", 0)
            delays.append(stated / 1000 if stated > 10 else 0.1)
            check_seconds(total := total + delays[-1], str(path))
        return delays


def _scan_frames(path: Path) -> Iterator[tuple[float, Picture, float]]:
    scan = read_scan(path)
    for index, time in enumerate(scan.times):
        yield time, scan.picture(index), index / len(scan.times)


def _picture_frames(path: Path) -> Iterator[tuple[float, Picture, float]]:
    from core.media import raster  # Pillow is slow to import, and a built-in style needs none

    delays = _delays(path)
    if len(delays) == 1:
        yield 0.0, read_picture(path), 0.0
        return
    time = 0.0
    with raster.open_raster(read_file(path), str(path)) as image:
        for index, delay in enumerate(delays):
            image.seek(index)
            yield time, raster.from_image(image), index / len(delays)
            time += delay


def _frame_files(folder: Path) -> list[Path]:
    from natsort import natsorted, ns

    files = (file for file in folder.glob("[!.]*") if file.suffix.lower() in PICTURE_ENDINGS)
    return natsorted(files, key=lambda file: file.stem, alg=ns.IGNORECASE)


def _folder_frames(folder: Path) -> Iterator[tuple[float, Picture, float]]:
    files = _frame_files(folder)
    check_seconds(len(files) / ASSUMED_FPS, str(folder))
    size = None
    for index, file in enumerate(files):
        picture = read_picture(file)
        if size_of(picture) != (size := size or size_of(picture)):
            raise InputError(
                f"{file} is not the same size as {files[0].name}; "
                "keep only the clip's frames in the folder."
            )
        yield index / ASSUMED_FPS, picture, index / len(files)
