"""Each shipped network gives on a graphics processor what it gives on the CPU."""

import numpy as np
import pytest
import torch

from core.media.picture import from_array
from core.networks.lipsync_weights import load_lawdnet, load_syncnet
from core.networks.motion.model import compose_frames
from core.render.learned.network import batch_of, colours_for, load_motion
from core.render.style import RendererSettings
from core.rigging.metric_image import MetricImage
from core.rigging.network_square import cut_square, in_square, square_over
from core.speech.features import BANDS
from core.tract.anatomy import align_head, estimate_anatomy
from core.tract.control_points import TONGUE, control_points_of
from core.tract.detector_points import detector_points_of
from core.training.detector.synthetic_drawings import random_drawing
from core.vision.detect import detect_picture

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def difference(work):
    with torch.inference_mode():
        on_cpu, on_cuda = (torch.as_tensor(work(device)).cpu() for device in ("cpu", "cuda"))
    largest = float((on_cpu - on_cuda).abs().nan_to_num().max())
    print(f"largest difference {largest:.2g}")
    return largest


def noise(device, *shape):
    return torch.rand(*shape, generator=torch.Generator().manual_seed(0)).to(device)


@pytest.fixture
def picture():
    return from_array(random_drawing(np.random.default_rng(3)).colours[..., ::-1].copy())


def test_the_detector_s_points_agree_to_a_tenth_of_a_pixel(picture):
    assert (
        difference(lambda on: detector_points_of(detect_picture(picture, device=on).frames[0]))
        < 0.1
    )


def test_the_learned_renderer_s_frames_agree_to_three_levels(picture):
    track = detect_picture(picture, device="cpu")
    to_head = align_head(track.frames[0], track.facing)
    anatomy = estimate_anatomy(track.frames[0].moved(to_head))
    square = square_over(anatomy)
    control_points = in_square(control_points_of(anatomy), square)
    lowered = control_points.copy()
    lowered[TONGUE, 1] += 0.08

    def frame(device):
        model = load_motion(RendererSettings(device=device))
        colours = colours_for(cut_square(MetricImage(picture, to_head.inverse()), square), model)
        source = model.encode_source(colours, batch_of(control_points, model))
        return 255 * compose_frames(colours, source, model(source, batch_of(lowered, model)))

    assert difference(frame) < 3


def test_lawdnet_s_lip_shapes_and_corrections_agree():
    def corrections(device):
        generator = load_lawdnet(device=device).generator
        width, height = generator.config.size
        coarse, source = (noise(device, 2, channels, height, width) for channels in (5, 3))
        return torch.cat(generator(coarse, source, noise(device, 2, 2, 5)), 1)

    assert (
        difference(lambda on: load_lawdnet(device=on).mel_encoder(noise(on, 1, 200, BANDS))) < 0.05
    )
    assert difference(corrections) < 0.02


def test_syncnet_s_embeddings_agree():
    assert (
        difference(lambda on: load_syncnet(device=on).embed_video(noise(on, 2, 7, 3, 24, 32)))
        < 0.01
    )
    assert (
        difference(lambda on: load_syncnet(device=on).embed_audio(noise(on, 1, 200, BANDS))) < 0.01
    )
