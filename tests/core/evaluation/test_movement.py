from pathlib import Path

import numpy as np
import pytest

from core.animation.cascade import cascade
from core.animation.fit import shipped_fit
from core.animation.timing import plan_timeline
from core.evaluation.movement import drawn_curves, report
from core.runtime.progress import QUIET
from core.training.movement.curves import standardised
from core.training.movement.sentences import FPS, Reading


def test_the_tracked_side_view_follows_the_poses():
    curves = drawn_curves(["Bob's key"], shipped_fit(), QUIET, "cpu")["Bob's key"]
    motion = cascade(plan_timeline("Bob's key", "us"), FPS)
    poses = [motion.pose_at(frame / FPS) for frame in range(len(curves))]
    posed = standardised(np.array([(max(pose.lip_gap, 0), -pose.jaw) for pose in poses]))
    assert (curves[:, :2] * posed).mean(axis=0).min() > 0.9


def test_the_report_ranks_a_copy_over_a_mean_over_one_speaker_over_a_wrong_sentence():
    generator = np.random.default_rng(0)
    said = {text: generator.normal(size=(40, 6)) for text in ("one", "two")}
    real = {
        Reading(Path(), speaker, text, True): standardised(
            curves + generator.normal(0, 0.5, curves.shape)
        )
        for speaker in ("F2", "F1", "M1", "M4")
        for text, curves in said.items()
    }
    tested = [reading for reading in real if reading.is_tested]
    lines = report(tested, real, {"Copy": {r.text: real[r] for r in tested}}).splitlines()
    means = {line[:30].strip(): float(line[30:].split()[0]) for line in lines[2:]}
    assert lines[0].startswith("2 MRI clips of F2") and means["Copy"] == pytest.approx(1)
    assert 1 > means["The mean of three others"] > means["Another speaker"] > 0.7
    assert means["A wrong sentence"] < 0.3
