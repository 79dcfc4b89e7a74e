"""A drawn face that stands in for a photo, with a landmark finder and a synthetic voice."""

import cv2
import numpy as np

from core.export.scene_files import write_scenes
from core.media.audio import Audio
from core.media.scene import Frame, Scene
from core.pipeline import audio_to_lips
from core.vision.faces import tracking
from core.vision.faces.frontal import TEMPLATE
from core.vision.faces.similarity import Similarity, warp_crop

SIZE = (200, 220)
UPRIGHT = Similarity(1, 100 + 125j)  # from millimetres to pixels
LIGHT_SKIN, DARK_SKIN = (150, 175, 225), (45, 62, 95)
RATE = 16_000
_LIP_X = np.sin(np.linspace(-1, 1, 11) * np.pi / 2)  # from corner to corner, -1 to 1
_EYES = np.array([-31.5 - 75j, 31.5 - 75j])


def landmarks(gap=0.0):
    """The landmarks as complex numbers, in millimetres, with the lips `gap` apart."""
    arch = 1 - _LIP_X**2
    edges = (-8 * arch, -0.5 * arch, (gap + 0.5) * arch, (gap + 10) * arch)
    lips = [25 * _LIP_X + 1j * edge for edge in edges]
    eyelids = np.add.outer(_EYES, [-4j, 4j]).ravel()
    return np.concatenate([TEMPLATE, *lips, [-23j, (44 + 0.66 * gap) * 1j], eyelids])


def draw_face(gap=0.0, place=UPRIGHT, size=SIZE, skin=LIGHT_SKIN):
    """A picture of the face. It has freckles one pixel wide, so that any blurring shows."""
    picture = np.full((size[1], size[0], 4), (120, 140, 110, 255), np.uint8)

    def fill(points, colour):
        corners = (place(points) * 16).view(float).reshape(-1, 2).round().astype(np.int32)
        cv2.fillPoly(picture, [corners], (*colour, 255), cv2.LINE_AA, 4)

    circle, points = np.exp(np.linspace(0, 2j * np.pi, 60)), landmarks(gap)
    fill(72 * circle.real + 1j * ((92 + 0.33 * gap) * circle.imag - 46 + 0.33 * gap), skin)
    top, upper, lower, bottom = points[8:52].reshape(4, -1)
    fill(np.r_[top, bottom[::-1]], np.multiply(skin, (0.7, 0.6, 0.85)))
    fill(
        np.r_[upper, lower[::-1]], np.multiply(skin, (0.42, 0.36, 0.5)) if gap < 1 else (20, 15, 35)
    )
    freckles = np.random.default_rng(0).integers(-6, 7, picture.shape[:2])[..., None]
    picture[..., :3] = (picture[..., :3] + freckles).clip(0, 255)
    for eye, colour in zip(_EYES, ((255, 0, 0), (0, 255, 0)), strict=True):
        fill(eye + 6 * circle, colour)
    return picture


def find_face_transform(picture):
    """The transform from millimetres to pixels, found by the blue eye and the green, or None."""
    blue, green, red = picture[..., :3].astype(int).transpose(2, 0, 1)
    eyes = [np.argwhere(eye - other - red > 150) for eye, other in ((blue, green), (green, blue))]
    if not all(map(len, eyes)):
        return None
    return Similarity.fit(_EYES, np.array([eye.mean(0) @ (1j, 1) for eye in eyes]))


def mouth_midline_colours(picture):
    """The colours down the middle of the mouth, four to the millimetre."""
    view = Similarity(4, 8 + 48j).after(find_face_transform(picture).inverse)
    return warp_crop(picture, view, (16, 170))[..., :3].mean(1)


def measure_lip_gap(picture):
    """The lip gap in millimetres: the span between the lips that is much darker or greyer."""
    colours = mouth_midline_colours(picture)
    greyness = colours[:, 1] / colours[:, 2] / (colours[0, 1] / colours[0, 2])
    lips = np.flatnonzero(greyness < 0.8)
    not_lip = (colours.sum(1) < 0.34 * colours[0].sum()) | (greyness > 0.9)
    inside = np.flatnonzero(not_lip[lips[0] : lips[-1]])
    return (np.ptp(inside) + 1) / 4 if len(inside) else 0


def dark_share(picture):
    """The share of pixels that are as dark as an open mouth. It needs no eyes in the picture."""
    return np.mean((picture[..., :3].sum(2) < 170) & (picture[..., 3] == 255))


class DrawnFaceFinder:
    """Finds the landmarks of the drawn face, in place of the downloaded face models."""

    def __init__(self, progress=None):
        pass

    def find(self, picture):
        place = find_face_transform(picture)
        return place and place(landmarks(measure_lip_gap(picture)))


def use_drawn_face_finder(monkeypatch):
    """Avoid all downloads: use the stand-in finder, and the mel encoder in place of Whisper."""
    monkeypatch.setattr(tracking, "FaceFinder", DrawnFaceFinder)
    monkeypatch.setattr(audio_to_lips, "load_whisper", lambda *_: None)


def synthesise_vowel(loudness, seconds):
    """An /ɑ/ whose amplitude is `loudness`, a function of time."""
    times = np.arange(round(seconds * RATE)) / RATE
    harmonics = 120 * np.arange(1, 34)
    formants = sum(np.exp(-(((harmonics - hz) / 130) ** 2)) for hz in (730, 1150, 2500)) + 0.05
    wave = formants @ np.sin(2 * np.pi * np.outer(harmonics, times))
    return Audio((0.05 * wave * loudness(times)).astype(np.float32), RATE)


def write_talking_video(path, seconds=2.6):
    """Write a video in which the mouth opens and shuts in time with the voice."""

    def opening(times):
        return np.maximum(np.sin(9 * times + 2 * np.sin(3 * times)), 0)

    scene = Scene(
        seconds,
        lambda time: Frame(draw_face(10 * opening(time))),
        synthesise_vowel(opening, seconds),
    )
    write_scenes([scene], path, fps=25)
    return path
