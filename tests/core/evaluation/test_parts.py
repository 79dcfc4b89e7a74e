import re

from core.evaluation import parts
from studio.cli import main
from tests.core.training.datasets import write_detector_data


def test_the_report_covers_synthetic_heads_and_held_out_drawings(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(parts, "HEADS", 4)
    assert main(["evaluate", "parts", str(write_detector_data(tmp_path))]) == 0
    report = capsys.readouterr().out
    assert float(re.search(r"tongue +([\d.]+)%", report)[1]) > 80
    assert float(re.search(r"tongue, by the parts +([\d.]+) mm", report)[1]) < 1


def test_a_folder_with_no_drawings_is_refused(tmp_path, capsys):
    assert main(["evaluate", "parts", str(tmp_path)]) != 0
    assert "nothing held out" in capsys.readouterr().err
