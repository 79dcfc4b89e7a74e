"""`evaluate transfer`: how well lip gaps and tongue contacts carry from MRI onto a drawing."""

from pathlib import Path

import numpy as np

from core.evaluation.detector.metrics import lip_gap, palate_gap
from core.media.clip import read_clip
from core.pipeline.clips import clip_performance, detect_clip, link_clip
from core.pipeline.style_import import load_style
from core.render.rig_factory import build_rig
from core.render.style import DEFAULT_STYLE
from core.runtime.device import preferred_device
from core.runtime.errors import InputError
from core.runtime.progress import Progress
from core.tract.curves import distances
from core.training.detector import mri

# Gaps in MRI pixels. Labelled outlines never cross, so tissues that touch are labelled about half a
# pixel apart.
TOUCHING, APART = 0.6, 1.2
SEALED = 0.4  # millimetres between the centre lines of two drawn outlines that touch


def evaluate_transfer(data: Path, progress: Progress, device: str = "auto") -> str:
    clips = mri.labelled_clips(data, held_out=True)
    if not clips:
        raise InputError(f"{data} has no labelled clips in mri/contours; name the data folder.")
    rig = build_rig(load_style(DEFAULT_STYLE))
    correlations, rows = [], []
    for number, clip in enumerate(clips):
        step = progress.within(number / len(clips), (number + 1) / len(clips))
        with preferred_device(device):
            pose = clip_performance(detect_clip(link_clip(clip), step), sound=False).pose
        times = [frame.time for frame in read_clip(clip)]
        labelled = mri.implied_keypoints(mri.read_labels(clip))
        pairs = [(f, rig.shape(pose(times[i]))) for i, f in labelled.items() if i < len(times)]
        drawn = [shape.points["lower_lip"][1] - shape.points["upper_lip"][1] for _, shape in pairs]
        correlations.append(np.corrcoef(drawn, [lip_gap(frame) for frame, _ in pairs])[0, 1])
        rows += [(palate_gap(f), distances(s.tongue, s.roof).min() / s.scale) for f, s in pairs]
    labelled_gap, drawn_gap = np.array(rows).T
    closed = drawn_gap < SEALED
    return "\n".join(
        [
            f"{len(clips)} MRI clips of {', '.join(mri.HELD_OUT_SPEAKERS)}, {len(rows)} frames",
            f"Drawn against labelled lip gap, r: median {np.median(correlations):.2f}, "
            f"least {min(correlations):.2f}",
            f"Tongue drawn touching where it is labelled within {TOUCHING} px of the palate: "
            f"{closed[labelled_gap < TOUCHING].mean():.0%}",
            f"Tongue drawn touching where it is labelled over {APART} px away: "
            f"{closed[labelled_gap > APART].mean():.0%}",
        ]
    )
