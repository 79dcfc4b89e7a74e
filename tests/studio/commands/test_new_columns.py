import pytest

from core.lesson.files import open_lesson
from studio.cli import main


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "list.csv").write_text("van,fan,/v/\nvest,best,/v/\n", "utf-8")


def items(path):
    return [(item.label, item.note, item.key_sound) for item in open_lesson(path).items]


def test_new_prints_its_roles_and_takes_others(tmp_path, capsys):
    assert main(["new", "unit 3.2", "--from", "list.csv"]) == 0
    printed = capsys.readouterr().out
    assert "Columns: word,versus,key-sound" in printed and "Column 2 is the second" in printed
    assert items(tmp_path / "unit 3.2.tonguetip")[0] == ("van – fan", "", "v")
    assert main(["new", "b", "--from", "list.csv", "--columns", "note,word,skip"]) == 0
    assert items(tmp_path / "b.tonguetip") == [("fan", "van", ""), ("best", "vest", "")]


@pytest.mark.parametrize(
    ("roles", "cause"),
    [("word,colour", "not a role"), ("word,note,note,note", "3 columns"), ("note", "role word")],
)
def test_roles_that_do_not_fit_are_refused(tmp_path, capsys, roles, cause):
    assert main(["new", "a", "--from", "list.csv", "--columns", roles]) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "a.tonguetip").exists()
