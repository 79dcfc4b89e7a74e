import pytest

from core.pipeline import style_check, style_import
from core.pipeline.style_import import load_style
from studio.cli import main


@pytest.fixture(autouse=True)
def no_check_of_every_sound(monkeypatch):
    monkeypatch.setattr(style_check, "style_warnings", lambda lesson: [])


def test_a_styles_layers_are_written_with_its_points(tmp_path, qapp):
    assert main(["rig", "line", "-o", str(tmp_path / "layers.psd")]) == 0
    written, original = load_style(tmp_path / "layers.psd"), load_style("line")
    assert written.layers.names == original.layers.names
    assert written.keypoints.points["uvula"].tolist() == original.keypoints.points["uvula"].tolist()


def test_a_redrawn_picture_is_a_layered_vector_style_with_its_points(tmp_path, qapp, monkeypatch):
    monkeypatch.delattr(style_import, "detect_style")
    assert main(["rig", "line", "--redraw", "-o", str(tmp_path / "layers.svg")]) == 0
    assert "tongue" in load_style(tmp_path / "layers.svg").redraw(0.5)


@pytest.mark.parametrize("words", [["-o", "a.svg"], ["--redraw", "-o", "a.psd"]])
def test_the_wrong_ending_is_refused_before_any_work(words, capsys):
    assert main(["rig", "missing.png", *words]) == 2
    assert "does not end in" in capsys.readouterr().err
