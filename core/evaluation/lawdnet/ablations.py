"""`evaluate lawdnet-ablations`: the paper's ablations, by a short training of each variant."""

import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from core.evaluation.lawdnet.evaluate import TRAINING_SPEAKERS, format_table
from core.evaluation.lawdnet.reconstruction import EvaluationVideo
from core.networks.lawdnet import LAWDNET_CONFIGS, LawDNetConfig, MouthGenerator, Warping
from core.networks.lipsync_weights import load_lawdnet
from core.networks.syncnet import WINDOW
from core.pipeline.lipsync import lip_motion
from core.runtime.progress import QUIET, Progress
from core.training.lipsync.recordings import HELD_OUT_SPEAKERS, find_videos, read_recordings
from core.training.lipsync.train import (
    BOTH_DISCRIMINATORS,
    GPU_STAGES,
    GeneratorStage,
    load_loss_networks,
    train_generator,
)
from core.training.loop import Schedule
from core.vision.faces.frontal import TEMPLATE, frontalise
from core.vision.faces.head_pose import Frontaliser
from core.vision.faces.landmarks import RIGID_LANDMARKS, Landmarks
from core.vision.faces.similarity import Similarity

CPU_STAGES = (GeneratorStage(Schedule(200, 2e-3, warm_up=20), 1, 4, WINDOW),)
_PIXELS_PER_MM = 0.8  # in GRID's videos; its larger ones have twice as many


def centre_only(landmarks: Landmarks) -> Similarity:
    """Replaces frontalisation with a crop that follows the face but neither turns nor scales."""
    pixels = _PIXELS_PER_MM * (2 if abs(landmarks[3] - landmarks[0]) > 110 else 1)
    return Similarity(1 / pixels, TEMPLATE.mean() - landmarks[RIGID_LANDMARKS].mean() / pixels)


@dataclass(frozen=True)
class Ablation:
    config: LawDNetConfig = LAWDNET_CONFIGS["small"]
    discriminators: tuple[str, ...] = BOTH_DISCRIMINATORS
    frontaliser: Frontaliser = frontalise
    seed: int = 0


ABLATIONS = {
    "local affine": Ablation(),
    "the same, other seed": Ablation(seed=1),
    "global affine": Ablation(LawDNetConfig(warping=Warping.GLOBAL_AFFINE)),
    "dense flow": Ablation(LawDNetConfig(warping=Warping.DENSE_FLOW)),
    "grid 6": Ablation(LawDNetConfig(grid=6)),
    "grid 24": Ablation(LawDNetConfig(grid=24)),
    "3 keypoints": Ablation(LawDNetConfig(keypoints=3)),
    "no temporal critic": Ablation(discriminators=("spatial",)),
    "no frontalisation": Ablation(frontaliser=centre_only),
}


def evaluate_ablations(data: Path, progress: Progress = QUIET, *, device: str = "auto") -> str:
    """Every variant uses the shipped audio-to-lip model, so that only the generator differs."""
    shipped = load_lawdnet(device=device)
    filters = shipped.mel_encoder.filters
    loss_networks, stages = (
        load_loss_networks(filters.device, progress),
        GPU_STAGES if filters.is_cuda else CPU_STAGES,
    )
    test_videos = [
        EvaluationVideo(video, loss_networks) for video in find_videos(data, TRAINING_SPEAKERS)
    ]
    speeches = [
        lip_motion(shipped, test_video.audio, progress=progress.within(0, 0))
        for test_video in test_videos
    ]
    videos, scores, recordings = find_videos(data, HELD_OUT_SPEAKERS), {}, {}
    for index, (name, ablation) in enumerate(ABLATIONS.items()):
        part = progress.within(index / len(ABLATIONS), (index + 1) / len(ABLATIONS))
        if (frontaliser := ablation.frontaliser) not in recordings:
            size = ablation.config.size
            recordings = {
                frontaliser: read_recordings(videos, filters.cpu().numpy(), size, part, frontaliser)
            }
        torch.manual_seed(ablation.seed)
        generator = MouthGenerator(ablation.config).to(filters.device)
        variant_stages = [*stages[:-1], replace(stages[-1], discriminators=ablation.discriminators)]
        with tempfile.TemporaryDirectory() as folder:
            checkpoints = [Path(folder, str(number)) for number in range(len(variant_stages))]
            train_generator(
                generator, recordings[frontaliser], loss_networks, variant_stages, checkpoints, part
            )
        scores[name] = [
            test_video.scores(test_video.reconstruct(generator, speech, frontaliser))
            for test_video, speech in zip(test_videos, speeches, strict=True)
        ]
    steps = sum(stage.schedule.steps for stage in stages)
    return f"{steps} batches each, measured on {len(test_videos)} clips\n{format_table(scores)}"
