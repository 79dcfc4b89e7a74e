import zipfile
from pathlib import Path

import av
import numpy as np

from core.lesson.files import open_lesson
from studio.cli import main

CORE = Path(__file__).parents[2] / "core"


def test_new_stores_only_the_sound_of_a_video(tmp_path):
    with (
        av.open(str(CORE / "speech" / "boat.ogg")) as sound,
        av.open(str(tmp_path / "pupil.mkv"), "w") as film,
    ):
        pictures = film.add_stream("ffv1", 1, width=16, height=16)
        copy = film.add_stream_from_template(sound.streams.audio[0])
        film.mux(pictures.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))))
        for packet in sound.demux():
            if packet.size:
                packet.stream = copy
                film.mux(packet)
    (tmp_path / "list.txt").write_text("boat")
    lesson, given = tmp_path / "a.tonguetip", ["--from", str(tmp_path / "list.txt")]
    main(["new", str(lesson), *given, "--audio", str(tmp_path / "pupil.mkv"), "--voice", "none"])
    with zipfile.ZipFile(lesson) as archive:
        assert archive.read(archive.namelist()[1]).startswith(b"fLaC")


def test_export_writes_a_copy_to_share_and_replaces_no_lesson_unasked(tmp_path):
    copy = tmp_path / "copy.tonguetip"
    command = ["export", str(CORE / "lesson" / "format-2.tonguetip"), "-o", str(copy)]
    assert (main(command), main(command), main([*command, "--replace"])) == (0, 2, 0)
    assert open_lesson(copy).title == "Format 2"
