import re

import pytest

from core.vision.inference import WEIGHTS
from studio.cli import main
from tests.core.training.datasets import write_detector_data


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return write_detector_data(tmp_path_factory.mktemp("data"))


def test_the_report_covers_held_out_scans_drawings_and_corrupted_copies(qapp, data, capsys):
    assert main(["evaluate", "detector", str(data), "--weights", str(WEIGHTS)]) == 0
    report = capsys.readouterr().out
    assert (
        "1 clips, 3 frames" in report
        and "1 pictures" in report
        and "Corrupted drawings: 5 pictures" in report
    )
    assert float(re.search(r"to the labelled outline +([\d.]+) px", report)[1]) < 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("evaluate detector {folder}", "nothing held out"),
        ("evaluate detector {folder}/absent", "not a folder"),
        (
            "evaluate detector {data} --weights {data}/drawn/labelled/unseen.png",
            "not a safetensors",
        ),
        ("evaluate homographs {data} --weights w", "does not apply"),
    ],
)
def test_wrong_data_or_weights_are_refused(data, tmp_path, capsys, words, cause):
    points = {"folder": tmp_path, "data": data, "weights": WEIGHTS}
    assert main([word.format(**points) for word in words.split()]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
