import av
import numpy as np
import pytest

from core.media.clip import read_clip

PQ, HLG, STANDARD = 16, 18, 14
COLOURS = np.array([(228, 175, 140), (30, 170, 215), (70, 45, 30), (255, 255, 255), (0, 0, 0)])
TO_BT2020 = np.array([[0.6274, 0.3293, 0.0433], [0.0691, 0.9195, 0.0114], [0.0164, 0.088, 0.8956]])


def encoded(light, transfer):
    """Apply BT.2100's forward equations to light, in which white is 1."""
    if transfer == PQ:
        power = (light * 203 / 10_000) ** (2610 / 16384)
        return ((3424 / 4096 + 2413 / 128 * power) / (1 + 2392 / 128 * power)) ** (2523 / 32)
    if transfer == HLG:
        scene = (light * 203 / 1000) ** (1 / 1.2)
        upper = 0.17883277 * np.log(np.maximum(12 * scene - 0.28466892, 1e-9)) + 0.55991073
        return np.where(scene <= 1 / 12, np.sqrt(3 * scene), upper)
    return light ** (1 / 2.4)


def shown(path, light, transfer):
    """Film patches of BT.709 light in 10-bit BT.2020, and return their RGB as it is read."""
    red, green, blue = encoded(light @ TO_BT2020.T, transfer).T
    luma = 0.2627 * red + 0.678 * green + 0.0593 * blue
    planes = [
        64 + 876 * luma,
        512 + 896 * (blue - luma) / 1.8814,
        512 + 896 * (red - luma) / 1.4746,
    ]
    frame = av.VideoFrame(32 * len(light), 32, "yuv420p10le")
    for plane, values in zip(frame.planes, planes, strict=True):
        rows = np.frombuffer(memoryview(plane), "<u2").reshape(plane.height, -1)
        rows[:, : plane.width] = values.round().repeat(plane.width // len(light))
    with av.open(str(path), "w") as file:
        stream = file.add_stream("libx264", 25, options={"crf": "1"})
        stream.width, stream.height, stream.pix_fmt = frame.width, frame.height, "yuv420p10le"
        for tagged in (stream.codec_context, frame):
            tagged.colorspace, tagged.color_primaries, tagged.color_trc = 9, 9, transfer
        file.mux([*stream.encode(frame), *stream.encode(None)])
    return next(read_clip(path)).picture[16, 16::32, 2::-1].astype(int)


@pytest.mark.parametrize("transfer", [HLG, PQ, STANDARD])
def test_wide_gamut_video_looks_like_its_source(tmp_path, transfer):
    read = shown(tmp_path / "a.mov", (COLOURS / 255) ** 2.4, transfer)
    assert read[:, 1:] == pytest.approx(COLOURS[:, 1:], abs=3)
    assert read[:, 0] == pytest.approx(COLOURS[:, 0], abs=8)  # a little red is lost in much blue


@pytest.mark.parametrize("transfer", [HLG, PQ])
def test_highlights_keep_their_detail_and_leave_the_middle_tones(tmp_path, transfer):
    greys = np.array([0.2, 1, 2, 4.5])[:, None].repeat(3, 1)
    middle, *bright = shown(tmp_path / "a.mp4", greys, transfer)[:, 1]
    assert middle == pytest.approx(130, abs=2)
    assert bright[0] >= 220 and np.diff(bright).min() > 8 and bright[-1] >= 254
