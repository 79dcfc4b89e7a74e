import av
import pytest
from PIL import Image

from core.lesson.files import open_lesson
from core.pipeline.styles import keypoints_of, style_of
from core.render.learned.network import WEIGHTS
from core.render.style import STYLES
from studio.cli import main


@pytest.fixture
def here(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.txt").write_text("think\n你好\n", "utf-8")
    return tmp_path


def run(line):
    return main(line.split())


def test_new_keeps_the_options_of_say_and_the_project_needs_no_other_file(here, capsys):
    for name in ("side.svg", "points.json"):
        (here / name).write_bytes((STYLES / "line" / name).read_bytes())
    Image.new("RGB", (9, 9), "red").save("logo.png")
    options = "--accent gb --voice none --speed 0.5 --fps 4 --size 320x180 --view side --mirror"
    own = "--style side.svg --points points.json --logo logo.png --ground navy --pattern normal"
    assert run(f"new a.tonguetip --from list.txt {options} {own}") == 0
    assert "row 2" in capsys.readouterr().err
    for name in ("side.svg", "points.json", "logo.png", "list.txt"):
        (here / name).unlink()
    lesson = open_lesson(here / "a.tonguetip")
    assert (lesson.title, lesson.speech.accent, lesson.appearance.mirrored) == ("a", "gb", True)
    assert keypoints_of(lesson.styles[0]).points["uvula"] is not None

    assert run("export a.tonguetip -o a.mp4") == 3
    assert 'Item 2, "你好", is left out' in capsys.readouterr().err
    with av.open("a.mp4") as film:
        frames = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    assert 7 <= len(frames) <= 10 and frames[0].shape == (180, 320, 3)
    assert frames[0][1, 1].tolist() == pytest.approx([0, 0, 128], abs=12)


def test_new_keeps_the_renderer_and_its_weights(here):
    assert run("new a.tonguetip --renderer learned --view front") == 0
    assert style_of(open_lesson(here / "a.tonguetip")).is_learned
    assert main(["new", "b.tonguetip", "--view", "front", "--weights", str(WEIGHTS)]) == 0
    style = style_of(open_lesson(here / "b.tonguetip"))
    assert style.is_learned and style.renderer.weights == WEIGHTS.read_bytes()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("new a.tonguetip --from list.txt", "already there"),
        ("new list.txt --from list.txt --replace", "also an input"),
        ("new b.tonguetip --from none.txt", "none.txt"),
        ("new b.tonguetip --style none", "no style called none"),
        ("new b.tonguetip --ground plaid", "not a colour"),
        ("new b.tonguetip --pattern fast", "not a pattern"),
        ("new b.tonguetip --renderer layers --weights list.txt", "learned renderer"),
        ("new b.tonguetip --weights list.txt", "list.txt"),
        ("export a.tonguetip -o a.doc", ".pptx"),
        ("export a.tonguetip -o a.mp4 --phonemes", "ends in /"),
        ("export a.tonguetip -o a.mp4", "no items"),
        ("export list.txt -o a.mp4", "not a Tonguetip lesson"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(here, capsys, line, cause):
    assert run("new a.tonguetip") == 0
    before = {path: path.read_bytes() for path in here.iterdir()}
    assert run(line) == 2
    (sentence,) = capsys.readouterr().err.splitlines()
    assert cause in sentence
    assert {path: path.read_bytes() for path in here.iterdir()} == before


def test_say_gives_the_frames_of_a_new_lesson_with_the_same_options(here):
    (here / "list.txt").write_text("red")
    options = "--accent gb --voice none --speed 0.8 --fps 5 --size 320x180 --style cartoon --mirror"
    options += " --cues +palate --captions narrow --no-pitch --ground navy --r retroflex --note hi"
    assert run(f"say red {options} -o said/") == 0
    assert run(f"new a.tonguetip --from list.txt --pattern normal {options}") == 0
    assert run("export a.tonguetip --each png --names red -o lesson/") == 0
    said, exported = (
        {path.name: path.read_bytes() for path in (here / folder).glob("*.png")}
        for folder in ("said", "lesson/red")
    )
    assert len(said) > 3 and said == exported


def test_export_runs_its_networks_on_the_device_that_is_given(here, capsys, monkeypatch):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    assert run("new a.tonguetip --from list.txt --voice none") == 0
    assert run("export a.tonguetip -o a.srt --device cuda") == 2
    assert "no cuda device" in capsys.readouterr().err
