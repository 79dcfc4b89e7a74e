import pytest

from core.media.picture import blank, encode_png

CONTENTS = {
    "empty": b"",
    "mislabelled": b"\0\1\2 not this kind",
    "cut": encode_png(blank((9, 9)))[:45],
}
ENDINGS = ".png .svg .mp4 .wav .TextGrid .xlsx .csv .json .tonguetip-style .tonguetip-clips"


@pytest.mark.parametrize("fault", CONTENTS)
def test_a_bad_file_that_is_dropped_is_named_and_changes_nothing(user, tmp_path, fault):
    user.start_lesson("think")
    lesson = user.lesson
    for ending in ENDINGS.split():
        path = tmp_path / f"{fault} θ{ending}"
        path.write_bytes(CONTENTS[fault])
        user.window.messages.dismiss()
        user.drop(path)
        assert path.name in user.message and "did not work" not in user.message
        assert user.lesson is lesson
