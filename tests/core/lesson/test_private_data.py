import base64
import io
import zipfile
from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest
from PIL import Image, ImageCms, PngImagePlugin

from core.lesson.assets import CropBox, UserClip, UserStyle
from core.lesson.files import open_lesson
from core.lesson.lesson import Item, Lesson, Utterance
from core.lesson.media import LinkedMedia, Media, on_disk, read_media, read_recording
from core.media.audio import read_audio
from core.media.clip import probe_clip, read_clip
from core.media.picture_reading import decode_picture
from core.media.psd_writing import read_notes, write_psd
from core.pipeline.clips import poses_of
from core.pipeline.drawings import decode_drawing
from core.pipeline.sharing import save_copy_to_share
from core.pipeline.styles import build_style
from core.runtime.errors import InputError

SECRET = b"SecretPlace"
NOISE = np.random.default_rng(1).integers(0, 256, (6, 32, 48, 3), np.uint8)


def photo(kind, frames=1):
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x0112], exif[0x010E] = 6, SECRET.decode()
    text.add_text("Author", SECRET)
    first, *others = (Image.fromarray(each) for each in NOISE[:frames])
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    tags = {"exif": exif, "xmp": SECRET, "comment": SECRET, "pnginfo": text, "icc_profile": profile}
    animation = {"save_all": True, "append_images": others, "duration": 50} if others else {}
    first.save(file := io.BytesIO(), kind, **tags, **animation)
    return file.getvalue() + (SECRET if kind in ("JPEG", "PNG") else b"")


def video(path, codec="libx264", sound="aac", size=(48, 32)):
    with av.open(str(path), "w") as file:
        file.metadata.update(title=SECRET.decode(), location="+48.8577+002.2950/")
        pictures = file.add_stream(codec, 25, width=size[0], height=size[1])
        pictures.metadata["handler_name"] = SECRET.decode()
        pictures.set_display_rotation(90)
        sounds = file.add_stream(sound, 48_000, layout="mono")
        for each in NOISE:
            file.mux(pictures.encode(av.VideoFrame.from_ndarray(each, "rgb24")))
        tone = np.sin(np.arange(11_520, dtype=np.float32) / 20)[None] / 2
        frame = av.AudioFrame.from_ndarray(tone, "fltp", "mono")
        frame.sample_rate, frame.pts, frame.time_base = 48_000, 0, Fraction(1, 48_000)
        file.mux([*pictures.encode(None), *sounds.encode(frame), *sounds.encode(None)])
    assert SECRET in path.read_bytes()
    return path


def frames_of(media):
    with on_disk(media) as path:
        return [(round(each.time, 3), each.picture.tobytes()) for each in read_clip(path)]


def sound_of(media):
    with on_disk(media) as path:
        return read_audio(path).samples


@pytest.mark.parametrize(
    ("kind", "frames"),
    [
        *((kind, 1) for kind in ("JPEG", "PNG", "WEBP", "GIF", "TIFF", "AVIF")),
        *((kind, 3) for kind in ("MPO", "PNG", "WEBP", "GIF", "TIFF")),
    ],
)
def test_a_picture_keeps_its_pixels_and_loses_its_metadata(tmp_path, kind, frames):
    (path := tmp_path / f"a.{kind}").write_bytes(photo(kind, frames))
    assert SECRET in path.read_bytes()
    assert SECRET not in read_media(path).data + LinkedMedia(path).data
    assert frames_of(read_media(path)) == frames_of(LinkedMedia(path))


@pytest.mark.parametrize(
    ("name", "codec", "sound"),
    [
        ("a.mp4", "libx264", "aac"),
        ("a.mov", "libx264", "pcm_s16le"),
        ("a.webm", "libvpx", "libopus"),
        ("a.avi", "mpeg4", "pcm_s16le"),
        ("a.ogv", "libvpx", "flac"),
    ],
)
def test_a_video_keeps_its_frames_and_sound_and_loses_its_metadata(tmp_path, name, codec, sound):
    original = LinkedMedia(video(tmp_path / name, codec, sound))
    clip, recording = read_media(original.path), read_recording(original.path)
    assert frames_of(clip) == frames_of(original)
    for media in (clip, recording):
        assert not any(tag in media.data for tag in (SECRET, b"48.8577", b"loci"))
        assert sound_of(media) == pytest.approx(sound_of(original), abs=1e-4)
    with av.open(io.BytesIO(recording.data)) as file:
        assert [stream.type for stream in file.streams] == ["audio"]


def with_sei(source, path, kind, payload):
    """A copy of an MP4 with an SEI message of this kind before each frame."""
    with av.open(str(source)) as original, av.open(str(path), "w") as file:
        pictures = original.streams.video[0]
        header = b"\x06" if pictures.name == "h264" else b"\x4e\x01"
        unit = header + bytes([kind, len(payload)]) + payload + b"\x80"
        stream = file.add_stream_from_template(pictures)
        for old in original.demux(pictures):
            if old.size:
                new = av.Packet(len(unit).to_bytes(4) + unit + bytes(old))
                new.stream, new.time_base, new.is_keyframe = stream, old.time_base, old.is_keyframe
                new.pts, new.dts, new.duration = old.pts, old.dts, old.duration
                file.mux(new)
    return path


@pytest.mark.parametrize("ending", [".mov", ".mkv", ".ts"])
@pytest.mark.parametrize("codec", ["libx264", "libx265"])
def test_a_video_loses_the_notes_inside_its_frames(tmp_path, codec, ending):
    source = video(tmp_path / "a.mp4", codec, size=(128, 64))  # x265 crashes on less
    path = with_sei(source, tmp_path / f"b{ending}", 5, b"u" * 16 + SECRET)
    clean = read_media(path)
    assert SECRET in path.read_bytes() and SECRET not in clean.data
    assert b"x26" not in clean.data  # the encoder's own note, which HEVC keeps in its header
    assert frames_of(clean) == frames_of(LinkedMedia(path))
    with av.open(io.BytesIO(clean.data)) as file:
        assert file.streams.video[0].name in ("h264", "hevc")


def test_a_video_that_is_turned_by_its_frames_stays_turned(tmp_path):
    source = video(tmp_path / "a.mp4")
    path = with_sei(source, tmp_path / "b.ts", 47, bytes([0x10, 0, 0x09]))  # half a turn
    plain = with_sei(source, tmp_path / "c.ts", 5, b"u" * 16)
    assert frames_of(read_media(path)) == frames_of(LinkedMedia(path))
    assert frames_of(read_media(path)) != frames_of(read_media(plain))


def test_a_video_made_of_photos_loses_their_exif(tmp_path):
    with av.open(str(path := tmp_path / "a.avi"), "w") as file:
        stream = file.add_stream("mjpeg", 25, width=48, height=32, pix_fmt="yuvj420p")
        for number in range(2):
            packet = av.Packet(photo("JPEG"))
            packet.stream, packet.pts, packet.time_base = stream, number, Fraction(1, 25)
            file.mux(packet)
    assert SECRET in path.read_bytes() and SECRET not in read_media(path).data
    assert frames_of(read_media(path)) == frames_of(LinkedMedia(path))


def test_a_video_that_is_cut_off_is_still_refused(tmp_path):
    path = tmp_path / "a.mkv"
    with av.open(str(path), "w") as file:
        stream = file.add_stream("ffv1", 2, width=48, height=32)
        for each in NOISE:
            file.mux(stream.encode(av.VideoFrame.from_ndarray(each, "rgb24")))
    path.write_bytes(path.read_bytes()[:6000])
    with pytest.raises(InputError, match="cut off"):
        read_media(path)


def test_an_svg_keeps_its_layers_and_loses_paths_and_notes(tmp_path):
    embedded = base64.b64encode(photo("JPEG")).decode()
    (path := tmp_path / "a.svg").write_text(
        f"""<svg xmlns="http://www.w3.org/2000/svg" width="48" height="48"
        xmlns:i="http://www.inkscape.org/namespaces/inkscape" i:export-filename="/SecretPlace">
        <!-- SecretPlace --><metadata>SecretPlace</metadata><title>SecretPlace</title>
        <image href="file:///SecretPlace.png" display="none"/>
        <image width="32" height="48" href="data:image/jpeg;base64,{embedded}"/>
        <g i:label="Tongue"><circle r="9" cx="20" cy="20"/></g></svg>"""
    )
    clean = read_media(path)
    inner = base64.b64decode(clean.data.split(b"base64,")[1].split(b'"')[0])
    assert SECRET not in clean.data + inner
    before, after = (decode_drawing(each) for each in (Media("a.svg", path.read_bytes()), clean))
    assert after.layers.names == ("head", "tongue") and (before.picture == after.picture).all()


def layered(path):
    from psd_tools import PSDImage
    from psd_tools.psd.image_resources import ImageResource

    head, tongue = (np.dstack([each, np.full((32, 48), 255, np.uint8)]) for each in NOISE[:2])
    tongue[:10] = 0
    write_psd({"head": head, "tongue": tongue}, path, notes="points")
    document = PSDImage.open(path)
    document.image_resources[1058] = ImageResource(key=1058, data=SECRET)
    document.save(path)
    return Media(path.name, path.read_bytes())


def test_a_psd_keeps_its_layers_and_our_notes_and_loses_its_metadata(tmp_path):
    original = layered(tmp_path / "a.psd")
    clean = read_media(tmp_path / "a.psd")
    assert SECRET in original.data and SECRET not in clean.data
    assert read_notes(clean.data) == "points"
    before, after = decode_drawing(original).layers, decode_drawing(clean).layers
    assert all((before[name].pixels == after[name].pixels).all() for name in ("head", "tongue"))


def shared(lesson, tmp_path):
    unused = save_copy_to_share(lesson, tmp_path / "copy")
    with zipfile.ZipFile(tmp_path / "copy") as archive:
        assert not any(SECRET in archive.read(name) for name in archive.namelist())
    return open_lesson(tmp_path / "copy"), unused


def test_a_copy_to_share_cleans_an_old_lesson_and_leaves_out_what_it_does_not_use(tmp_path):
    film = Media("pupil.mp4", video(tmp_path / "a.mp4").read_bytes())
    picture = Media("C:\\SecretPlace\\me.jpg", photo("JPEG"))
    lesson = Lesson(
        items=(Item(Utterance("a", recording=film), versus=Utterance("SecretPlace")),),
        style="used",
        styles=(UserStyle("used", picture), UserStyle("other", picture)),
        clips=(UserClip("spare", film),),
    )
    copy, unused = shared(lesson, tmp_path)
    assert (unused, len(copy.styles), copy.clips) == (("other", "spare"), 1, ())
    assert copy.items[0].said.recording.name == "pupil.flac"
    assert frames_of(copy.styles[0].picture) == frames_of(picture)


@pytest.mark.parametrize("has_layers", [False, True])
def test_a_copy_to_share_has_nothing_of_a_style_outside_its_crop(tmp_path, has_layers):
    picture = layered(tmp_path / "a.psd") if has_layers else Media("a.jpg", photo("JPEG"))
    lesson = Lesson(style="a", styles=(UserStyle("a", picture, CropBox(4, 6, 20, 15)),))
    (style,) = shared(lesson, tmp_path)[0].styles
    before, after = decode_drawing(picture), decode_drawing(style.picture)
    assert not has_layers or after.layers.names == before.layers.names
    assert style.crop == lesson.styles[0].crop
    assert (after.picture[6:21, 4:24] == before.picture[6:21, 4:24]).all()
    stored = decode_picture(style.picture.data, "a").copy()
    stored[6:21, 4:24] = stored[0, 0]
    assert (stored == stored[0, 0]).all()


def test_a_copy_to_share_has_nothing_of_a_clip_outside_its_crop_and_trim(tmp_path):
    film = Media("a.mp4", video(tmp_path / "a.mp4").read_bytes())
    clip = UserClip("a", film, CropBox(3, 5, 11, 21), (0.08, 0.13), symbol="k")
    (copy,) = shared(Lesson(clips=(clip,)), tmp_path)[0].clips
    before = [frame.picture for frame in read_clip(tmp_path / "a.mp4")]
    with on_disk(copy.media) as path:
        after, info = list(read_clip(path)), probe_clip(path)
    assert [frame.time for frame in after] == pytest.approx(np.arange(6) / 25) and info.has_sound
    for frame, source in zip(after, (2, 2, 2, 3, 3, 3), strict=True):
        expected = np.full_like(before[0], 255)
        expected[5:26, 3:14] = before[source][5:26, 3:14]
        assert (frame.picture == expected).all()
    sound = sound_of(copy.media)
    assert not sound[:3840].any() and not sound[7680:].any()
    assert sound[3840:7680] == pytest.approx(sound_of(film)[3840:7680], abs=1e-4)


def test_a_copy_to_share_keeps_points_marks_strokes_and_movement(full, tmp_path):
    full = replace(full, style=full.styles[0].name)
    copy, _ = shared(full, tmp_path)
    style, clip = copy.styles[0], copy.clips[0]
    assert clip.marks == full.clips[0].marks
    shown = (build_style(each).layers.composite(["tongue"]) for each in (style, full.styles[0]))
    assert np.array_equal(*shown)
    before, after = ([pose.vector() for pose in poses_of(c)[1]] for c in (full.clips[0], clip))
    assert np.array_equal(before, after)
