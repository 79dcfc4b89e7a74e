"""`evaluate motion`: the paper's test, which rebuilds a clip from its first frame and motion."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from cv2.typing import MatLike

from core.animation.cascade import cascade
from core.animation.timing import plan_timeline
from core.evaluation.ssim import ssim
from core.languages.en.accents import AMERICAN
from core.media.clip import read_clip
from core.pipeline.style_import import learned_renderer, load_style
from core.render.lattice import backward_warp
from core.render.qt import ensure_qt
from core.render.rig_factory import build_rig
from core.render.style import DEFAULT_STYLE, RendererSettings, Style
from core.runtime.progress import Progress
from core.tract.curves import Points
from core.tract.detector_points import POINT_INDEX, detector_points_of
from core.tract.driving_clip import DrivingClip, DrivingFrame
from core.tract.keypoints import KEYPOINTS, Track
from core.tract.retarget import poses_from_track
from core.training.detector.mri import labelled_clips
from core.training.motion.real_clips import find_clips, track_clips
from core.vision.crop import MouthCrop, flatten_to_bgr, tract_extent
from core.vision.inference import detect_points, load_detector

MOVING_FRACTION = 0.15  # the fraction of pixels, those that vary most, that "L1 moving" covers
COLUMNS = ("L1", "L1 moving", "of frozen", "SSIM", "Keypoints")
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
ColourFrames = Sequence[MatLike]


def evaluate_motion(
    data: Path, progress: Progress, *, weights: Path | None = None, device: str = "auto"
) -> str:
    ensure_qt()
    learned = learned_renderer(weights, device)
    iowa = data / "drawn" / "iowa-clips"
    sets = {
        "MRI of unseen speakers": labelled_clips(data, held_out=True),
        "Iowa": find_clips(iowa) if iowa.is_dir() else [],
    }
    sets = {name: paths for name, paths in sets.items() if paths} or {data.name: find_clips(data)}
    tables = []
    for number, (name, paths) in enumerate(sets.items()):
        step = progress.within(number / len(sets), (number + 1) / len(sets))
        scores = [_scores(*clip, learned) for clip in track_clips(paths, device, step)]
        tables.append(_format_table(f"{name}, {len(scores)} clips", scores))
    return "\n\n".join([*tables, f"Learned, 256 px: {frames_a_second(learned):.0f} frames/s"])


def frames_a_second(renderer: RendererSettings) -> float:
    rig = build_rig(replace(load_style(DEFAULT_STYLE), renderer=renderer), (256, 256))
    motion = cascade(plan_timeline("Judge the weight of this yellow thing", AMERICAN), 30)
    poses = [motion.pose_at(moment) for moment in np.linspace(0, motion.duration, 90)]
    rig.draw(poses.pop())
    started = time.perf_counter()
    for pose in poses:
        rig.draw(pose)
    return len(poses) / (time.perf_counter() - started)


def reconstructions(
    path: Path, track: Track, learned: RendererSettings
) -> Iterator[tuple[str, ColourFrames]]:
    """Yields the real frames, and then each method's reconstruction of them from the first."""
    pictures = [frame.picture for frame in read_clip(path)]
    real, poses = [flatten_to_bgr(picture) for picture in pictures], poses_from_track(track)
    yield "real", real
    yield "frozen first frame", [real[0]] * len(real)
    yield (
        "optical flow, seeing the target",
        [_warp_by_optical_flow(real[0], frame) for frame in real],
    )
    style = Style(pictures[0], track.frames[0], track.facing, renderer=RendererSettings("layers"))
    rig = build_rig(style)
    yield "layers, by the pose", [flatten_to_bgr(rig.draw(pose)) for pose in poses]
    rig, clip = build_rig(replace(style, renderer=learned)), DrivingClip(track, lambda: pictures)
    yield "learned, by the pose alone", [flatten_to_bgr(rig.draw(pose)) for pose in poses]
    filmed = (
        DrivingFrame(clip, frame.time).attach_to(pose)
        for pose, frame in zip(poses, track.frames, strict=True)
    )
    yield "learned, by the clip", [flatten_to_bgr(rig.draw(pose)) for pose in filmed]


def _warp_by_optical_flow(first: MatLike, target: MatLike) -> MatLike:
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
    flow.setFinestScale(0)
    initial_flow = np.zeros((*first.shape[:2], 2), np.float32)
    return backward_warp(first, flow.calc(_grey(target), _grey(first), initial_flow))


def _grey(colours: MatLike) -> MatLike:
    return cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)


def _scores(path: Path, track: Track, learned: RendererSettings) -> dict[str, Points]:
    """Returns each method's metrics over all frames but the first."""
    detector, crop = (
        load_detector(learned.device),
        MouthCrop(*tract_extent(detector_points_of(track.frames[0])), track.facing),
    )

    def keypoints(frames: ColourFrames) -> Points:
        batches = (frames[start : start + 16] for start in range(1, len(frames), 16))
        detected = [
            detect_points(detector, [(frame, crop) for frame in batch]).places for batch in batches
        ]
        return np.concatenate(detected)[:, [POINT_INDEX[name] for name in KEYPOINTS]]

    methods = reconstructions(path, track, learned)
    real = next(methods)[1]
    target, true_points = np.array(real, np.float32) / 255, keypoints(real)
    change = target.std(axis=0).mean(axis=2)
    moving, scores = change >= np.quantile(change, 1 - MOVING_FRACTION), {}
    for name, frames in methods:
        generated = np.array(frames, np.float32) / 255
        error = np.abs(generated - target)[1:].mean(axis=(0, 3))
        scores[name] = np.array(
            [
                error.mean(),
                error[moving].mean(),
                np.mean(list(map(ssim, generated[1:] @ _LUMA, target[1:] @ _LUMA))),
                np.linalg.norm(keypoints(frames) - true_points, axis=2).mean() / track.width,
            ]
        )
    return scores


def _format_table(title: str, scores: list[dict[str, Points]]) -> str:
    means = {name: np.mean([clip[name] for clip in scores], axis=0) for name in scores[0]}
    frozen = means["frozen first frame"][1]
    lines = [f"{title:<36}" + "".join(f"{column:>11}" for column in COLUMNS)]
    for name, (whole, moving, similarity, distance) in means.items():
        cells = f"{whole:11.4f}{moving:11.4f}{moving / frozen:11.2f}{similarity:11.3f}"
        lines.append(f"{name:<36}{cells}{distance:11.2%}")
    return "\n".join(lines)
