import re
from pathlib import Path

import pytest

from core.evaluation.alignment import evaluate_alignment
from core.runtime.errors import InputError


def test_alignment_is_reported_for_each_condition_beside_the_baseline():
    report = evaluate_alignment(Path(__file__).parents[1] / "speech")
    *aligned, baseline = map(float, re.findall(r"([\d.]+)% within", report))
    assert "1 recordings, 9 words" in report
    assert len(aligned) == 3 and min(aligned) > baseline


def test_a_folder_without_textgrids_is_refused(tmp_path):
    with pytest.raises(InputError, match="no recording with a TextGrid"):
        evaluate_alignment(tmp_path)
