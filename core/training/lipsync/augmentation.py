"""Augmentation for lip sync: another voice and room for the sound, another face and light."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from core.media.picture import Picture, Size
from core.render.photo.source_face import MOUTH_SURROUND, SourceFace, crop_mouth
from core.speech.features import STEPS_PER_FRAME, Spectrum, log_mel
from core.training.lipsync.recordings import TrainingRecording
from core.vision.faces.frontal import FloatMap, pixel_coordinates, region_to_pixels
from core.vision.faces.head_pose import HeadPose
from core.vision.faces.outline import MEASURED_FIELDS, LipOutline, LipShape, correct_for_teeth


def augment_spectrum(
    power: Spectrum, start: float, frames: int, tempo: float, random: Generator
) -> Spectrum:
    """Returns the log-mel spectrum from frame `start`, with a random voice, microphone and room."""
    bands = power.shape[1]

    def equaliser(depth: float) -> NDArray[np.float32]:
        curve = np.interp(np.arange(bands), np.linspace(0, bands, 6), random.normal(0, depth, 6))
        return np.exp(curve, dtype=np.float32)

    voice = [np.exp(random.uniform(-0.1, 0.1)), 0, random.uniform(-1.5, 1.5)]
    power = equaliser(0.9) * cv2.warpAffine(
        power,
        np.array([voice, [0, tempo, STEPS_PER_FRAME * start]]),
        (bands, STEPS_PER_FRAME * frames),
        flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
        borderMode=cv2.BORDER_REPLICATE,
    )
    if random.random() < 0.3:
        echo = random.uniform(0, 0.04) * np.exp(np.arange(-24, 1) / random.uniform(2, 7))
        power += cv2.filter2D(power, -1, echo[:, None], anchor=(0, 24))
    if random.random() < 0.5:
        hiss = np.sqrt(random.standard_exponential(power.shape, np.float32))
        power += power.mean() * 10 ** random.uniform(-4.5, -2) * equaliser(1.2) * hiss
    spectrum, masked_band = log_mel(power), random.integers(bands)
    spectrum[:, masked_band : masked_band + random.integers(6)] = spectrum.mean()
    return spectrum


class FaceAugmentation:
    """One random change of skin colour, lighting, sharpness, proportions and mirroring.

    The same change is applied to every frame of a clip.
    """

    def __init__(self, like: Picture, random: Generator) -> None:
        rows, columns = like.shape[:2]
        contrast = np.exp(random.uniform(-0.3, 0.55) + random.normal(0, 0.07, 4))
        tint = random.uniform(0.55, 1.05) * np.exp(random.normal(0, 0.08, 4))
        curves = 255 * tint * np.linspace(0, 1, 256)[:, None] ** contrast
        self._curves = curves.clip(0, 255).astype(np.uint8)[None]
        saturation = random.uniform(0.45, 1.2)
        self._mix = np.eye(4)
        self._mix[:3, :3] = saturation * np.eye(3) + (1 - saturation) / 3
        slopes = np.add.outer(
            *(np.linspace(-1, 1, n) * random.normal(0, 0.18) for n in (rows, columns))
        )
        x, y = pixel_coordinates(region_to_pixels(MOUTH_SURROUND, (columns, rows)), (columns, rows))
        if random.random() < 0.25:  # a moustache, or a dark upper lip
            above = (x / random.uniform(22, 34)) ** 4 + ((y + random.uniform(7, 15)) / 5) ** 2
            slopes -= random.uniform(0.2, 0.9) * np.exp(-above)
        self._lighting = cv2.merge([np.exp(slopes, dtype=np.float32)] * 4)
        self._stretch = np.exp(random.uniform(-0.13, 0.13, 2)) * (random.choice([-1, 1]), 1)
        view = region_to_pixels(MOUTH_SURROUND, (columns, rows))
        self._source_pixels = view.apply_to_maps(
            x / float(self._stretch[0]), y / float(self._stretch[1])
        )
        self._sharpening = max(random.uniform(-0.5, 1.2), 0)

    def apply(self, recording: TrainingRecording, frame: int) -> tuple[Picture, HeadPose]:
        crop, head_pose = recording.crops[frame], recording.head_poses[frame]
        crop = cv2.remap(crop, *self._source_pixels, cv2.INTER_CUBIC, None, cv2.BORDER_REPLICATE)
        blurred = cv2.GaussianBlur(crop, (5, 5), 1)
        crop = cv2.addWeighted(crop, 1 + self._sharpening, blurred, -self._sharpening, 0)
        crop = cv2.LUT(cv2.transform(crop, self._mix), self._curves)
        crop = cv2.multiply(crop, self._lighting, dtype=cv2.CV_8U)
        (wide, tall), original = self._stretch, head_pose.outline
        order = slice(None, None, 1 if wide > 0 else -1)
        outline = LipOutline(
            wide * original.columns[order],
            tall * original.edges[:, order],
            tall * original.nose,
            tall * original.chin,
        )
        shown = np.multiply(head_pose.shown[:MEASURED_FIELDS], (tall, abs(wide), tall, tall, tall))
        return crop, HeadPose(head_pose.frontal, outline, LipShape(*shown.tolist()))


def make_training_frames(
    recording: TrainingRecording, start: int, frames: int, size: Size, random: Generator
) -> list[tuple[SourceFace, LipShape, FloatMap]]:
    """Returns a source face, a target lip shape and the real mouth for each frame from `start`."""
    augmentation = FaceAugmentation(recording.crops[0], random)
    # Prefer a closed mouth as the source: most photos show one, but half of a video's frames do
    # not.
    choices = random.integers(len(recording.crops), size=random.choice([1, 3]))
    source = min(choices, key=lambda frame: recording.shapes[frame, 0])
    source_face = SourceFace(*augmentation.apply(recording, source), size)
    frames_and_poses = [
        augmentation.apply(recording, frame) for frame in range(start, start + frames)
    ]
    shapes = correct_for_teeth(
        np.array([head_pose.shown[:MEASURED_FIELDS] for _, head_pose in frames_and_poses])
    ).tolist()
    return [
        (source_face, LipShape(*shape), crop_mouth(*pair, size) / source_face.skin)
        for pair, shape in zip(frames_and_poses, shapes, strict=True)
    ]
