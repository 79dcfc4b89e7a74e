"""Pack frames into one FFV1 video, which keeps their pixels exactly."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av

from core.media.clip import ClipFrame
from core.media.picture import flatten, size_of

TIME_BASE = Fraction(1, 1000)


@contextmanager
def lossless_video(frames: Iterable[ClipFrame]) -> Iterator[Path]:
    """Yield a temporary file that holds the frames."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        path = Path(folder, "frames.mkv")
        with av.open(f"file:{path}", "w", "matroska") as file:
            stream = file.add_stream("ffv1", pix_fmt="bgr0")
            assert isinstance(stream, av.VideoStream)
            stream.codec_context.time_base = TIME_BASE
            for number, frame in enumerate(frames):
                if number == 0:
                    stream.width, stream.height = size_of(frame.picture)
                picture = av.VideoFrame.from_ndarray(flatten(frame.picture), "bgra")
                picture.pts, picture.time_base = round(frame.time / TIME_BASE), TIME_BASE
                file.mux(stream.encode(picture))
            file.mux(stream.encode(None))
        yield path
