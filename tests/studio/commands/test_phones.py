import json

import pytest

from studio.cli import main


def test_json_is_the_timeline(capsys):
    assert main(["phones", "top", "--json", "--speed", "0.5"]) == 0
    timeline = json.loads(capsys.readouterr().out)
    (word,) = timeline["words"]
    assert (word["text"], word["guessed"]) == ("top", False)
    assert [(p["arpabet"], p["ipa"], p["stress"]) for p in word["phones"]] == [
        ("T", "tʰ", 1), ("AA1", "ɑ", 1), ("P", "p", 1),
    ]  # fmt: skip
    assert 0.4 == word["phones"][0]["start"] < word["phones"][-1]["end"] < timeline["duration"]


def test_the_plain_listing_offers_other_readings(capsys):
    assert main(["phones", "record", "--accent", "gb"]) == 0
    assert "/ˈrekɔːd/  or /rɪˈkɔːd/" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_of_a_file_gets_a_timeline_or_its_error(tmp_path, capsys, encoding):
    path = tmp_path / "list.txt"
    path.write_bytes("don’t\r\nпривет\r\n/θɪŋk/\r\n".encode(encoding))
    assert main(["phones", "--from", str(path), "--json"]) == 3
    first, second, third = map(json.loads, capsys.readouterr().out.splitlines())
    assert first["words"][0]["text"] == "don't"
    assert "Cyrillic" in second["error"]
    assert third["words"][0]["phones"][0]["arpabet"] == "TH"


@pytest.mark.parametrize(("lines", "status"), [("a\n\nb", 0), ("a\nпривет", 3), ("привет", 2)])
def test_the_status_says_whether_lines_were_left_out(tmp_path, lines, status):
    (tmp_path / "list.txt").write_text(lines, "utf-8")
    assert main(["phones", "--from", str(tmp_path / "list.txt")]) == status


def test_bad_text_ends_with_status_2_and_no_output(capsys):
    assert main(["phones", "think /ʭ/", "--json"]) == 2
    printed = capsys.readouterr()
    assert printed.out == "" and "ʭ" in printed.err


def test_an_ending_is_text_but_a_mistaken_option_is_not(capsys):
    for ending, ipa in (("-ed", "/ɪd/"), ("-ous", "/əs/"), ("-s", "/s/"), ("-5°C", "minus")):
        assert main(["phones", ending, "--accent", "gb"]) == 0
        assert ipa in capsys.readouterr().out
    assert main(["phones", "think", "-json"]) == main(["phones", "think", "-s", "2"]) == 2


def test_the_language_ipa_reads_the_chart_and_has_no_english_accent(capsys):
    assert main(["phones", "tʼa", "--language", "ipa"]) == 0
    assert "/tʼa/" in capsys.readouterr().out
    assert main(["phones", "ta", "--accent", "gb", "--language", "ipa"]) == 2
    assert "has no accent gb" in capsys.readouterr().err
