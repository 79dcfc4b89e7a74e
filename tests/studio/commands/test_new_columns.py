import gzip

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


def test_a_row_that_is_left_out_gives_status_3(tmp_path):
    (tmp_path / "list.csv").write_text("Word,Note\nvan,a car\n,a coat\n")
    assert main(["new", "a", "--from", "list.csv"]) == 3
    assert items(tmp_path / "a.tonguetip") == [("van", "a car", "")]


def test_a_lesson_that_is_made_again_keeps_its_id(tmp_path):
    (path := tmp_path / "a.tonguetip").write_text("damaged")
    ids = []
    for _ in range(2):
        assert main(["new", "a", "--from", "list.csv", "--replace"]) == 0
        ids.append(open_lesson(path).id)
    assert ids[0] == ids[1]


def test_a_picture_column_may_name_a_compressed_svg(tmp_path):
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><circle r="30"/></svg>'
    (tmp_path / "van.svgz").write_bytes(gzip.compress(svg))
    (tmp_path / "list.csv").write_text("van,van.svgz\n")
    assert main(["new", "a", "--from", "list.csv"]) == 0
    (item,) = open_lesson(tmp_path / "a.tonguetip").items
    assert item.picture and not item.note
