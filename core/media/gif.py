"""Write a looping GIF of exactly the right length, one frame at a time."""

from collections.abc import Iterable
from functools import reduce
from pathlib import Path

import cv2
import numpy as np
from PIL import GifImagePlugin, Image

from core.media.box import Box
from core.media.picture import Picture, flatten
from core.media.scene import Frame, Scene

# The palette's last index, for a pixel that stays as it was.
UNCHANGED = 255
PALETTE_FRAMES = 7
PALETTE_PIXELS = 400_000  # the most that are sampled from each of those frames
PALETTE_SAMPLES = 20_000
DITHER_ROWS = 256  # dithering takes eight times the memory of the rows that it works on
EXACT_COLOURS = 16  # the commonest colours, which fill large flat areas, are kept exactly
LEAVE_IN_PLACE = 1  # the GIF disposal method that draws the next frame over this one
# A 4x4 Bayer pattern, as the levels added to each colour.
BAYER = np.array([[-5, 1, -4, 2], [4, -2, 5, -1], [-3, 3, -5, 1], [6, 0, 4, -2]], np.int16)


def write_gif(frames: Iterable[tuple[Scene, int, Frame]], path: Path, fps: float) -> None:
    """Write a GIF with one palette a scene, so that nothing flickers, and only changed pixels."""
    with path.open("wb") as file:
        for index, (scene, number, frame) in enumerate(frames):
            if number == 0:
                palette, before = _palette(scene), None
                shown = np.full(frame.size[::-1], UNCHANGED, np.uint8)
            if index == 0:
                screen = _indexed_image(shown, palette)
                file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0})[0])
            box, pixels = _changed_pixels(frame, before, shown, palette)
            before = frame
            # Delays are whole hundredths of a second. Rounding the clock keeps their sum exact.
            delay = round(100 * (index + 1) / fps) - round(100 * index / fps)
            blocks = GifImagePlugin.getdata(
                _indexed_image(pixels, palette),
                box[:2],
                duration=10 * delay,
                disposal=LEAVE_IN_PLACE,
                include_color_table=True,
                **({"transparency": UNCHANGED} if number else {}),
            )
            file.writelines(blocks)
        file.write(b";")


def _rgb(picture: Picture) -> Picture:
    return cv2.cvtColor(flatten(picture), cv2.COLOR_BGRA2RGB)


def _palette(scene: Scene) -> Image.Image:
    """Choose a scene's palette. Common colours count for less, so that small cues keep theirs."""
    times = (np.arange(PALETTE_FRAMES) + 0.5) / PALETTE_FRAMES * scene.duration
    pixels = np.concatenate([_sample_pixels(scene.frame(time)) for time in times])
    colours, counts = np.unique(pixels, return_counts=True)
    weights = np.cumsum(counts**0.7)
    samples = colours[np.searchsorted(weights, np.linspace(0, weights[-1], PALETTE_SAMPLES))]
    flat = colours[np.argsort(counts)[-EXACT_COLOURS:]]
    spread, exact = (_rgb(some.view(np.uint8).reshape(1, -1, 4)) for some in (samples, flat))
    # Start from maximum coverage, then run k-means until only 1% of the samples change cluster.
    palette = Image.fromarray(spread).quantize(
        UNCHANGED - EXACT_COLOURS, Image.Quantize.MAXCOVERAGE, PALETTE_SAMPLES // 100
    )
    palette.putpalette(exact.tobytes() + bytes(palette.getpalette() or []))
    return palette


def _sample_pixels(frame: Frame) -> Picture:
    """Return evenly spaced pixels of the frame, each packed in one uint32."""
    pixels = frame.picture().view(np.uint32).ravel()
    some = pixels[:: max(5, len(pixels) // PALETTE_PIXELS | 1)].copy()
    return flatten(some.view(np.uint8).reshape(1, -1, 4)).view(np.uint32).ravel()


def _changed_pixels(
    frame: Frame, before: Frame | None, shown: Picture, palette: Image.Image
) -> tuple[Box, Picture]:
    """Return the changed box and its palette indices, and update `shown`, the indices on screen."""
    boxes = frame.changes_since(before) or {Box(0, 0, 1, 1)}
    whole = reduce(Box.union, boxes)
    old = shown[whole.area].copy()
    for box in boxes:
        for top in range(box.y, box.bottom, DITHER_ROWS):
            band = box._replace(y=top, height=DITHER_ROWS).within(box)
            shown[band.area] = _dither(_rgb(frame.picture(band)), band, palette)
    differs = shown[whole.area] != old
    x, y, width, height = cv2.boundingRect(differs.view(np.uint8))
    changed = Box(x, y, max(width, 1), max(height, 1))
    box = changed.moved(whole.x, whole.y)
    return box, np.where(differs[changed.area], shown[box.area], UNCHANGED)


def _dither(rgb: Picture, box: Box, palette: Image.Image) -> Picture:
    """Return palette indices. The dither pattern is fixed to the frame, so that it cannot crawl."""

    def nearest(pixels: Picture) -> Picture:
        return np.asarray(
            Image.fromarray(pixels).quantize(palette=palette, dither=Image.Dither.NONE)
        )

    undithered = nearest(rgb)
    table = np.frombuffer(_colour_table(palette), np.uint8)
    error = cv2.absdiff(rgb, cv2.applyColorMap(undithered, table.reshape(256, 1, 3)))
    tile = np.roll(BAYER, (-box.y, -box.x), (0, 1))[..., None]
    pattern = np.tile(tile, (box.height // 4 + 1, box.width // 4 + 1, 3))[: box.height, : box.width]
    dithered = nearest(cv2.add(rgb, pattern, dtype=cv2.CV_8U))
    return np.where(cv2.inRange(error, (0, 0, 0), (3, 3, 3)), undithered, dithered)


def _indexed_image(pixels: Picture, palette: Image.Image) -> Image.Image:
    image = Image.fromarray(pixels)
    image.putpalette(_colour_table(palette))
    return image


def _colour_table(palette: Image.Image) -> bytes:
    return bytes(palette.getpalette() or []).ljust(768, b"\0")
