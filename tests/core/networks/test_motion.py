import numpy as np
import pytest
import torch

from core.networks.hourglass import fold_batch_norms
from core.networks.motion.learned_keypoints import KEYPOINT_COUNT, keypoint_fields
from core.networks.motion.model import MotionTransfer, compose_frames
from core.networks.motion.priors import FIELD_SIZE, LAYERS, control_point_fields, geometry_maps
from core.networks.warp import grid_coordinates
from core.render.learned.compositor import Compositor
from core.render.learned.network import load_motion
from core.render.style import RendererSettings
from core.rigging.network_square import in_square, square_over
from core.tract.anatomy import reference_anatomy
from core.tract.control_points import HARD_PALATE, TONGUE, control_points_of
from core.tract.mapping import Affine
from core.training.motion.pairs import sample_field


@pytest.fixture(scope="module")
def control_points():
    anatomy = reference_anatomy()
    return torch.from_numpy(in_square(control_points_of(anatomy), square_over(anatomy)))[None]


def raise_tongue(control_points):
    driven = control_points.clone()
    driven[0, : TONGUE.stop, 1] -= 0.12 * torch.linspace(0, torch.pi, len(TONGUE)).sin()
    return driven


def test_the_tongue_s_field_follows_its_outline_and_the_palate_s_stays_still(control_points):
    driven = raise_tongue(control_points)
    fields = dict(zip(LAYERS, control_point_fields(control_points, driven).unbind(1), strict=True))
    sampled = driven + sample_field(fields["tongue"], driven)
    assert (sampled - control_points)[
        0, : TONGUE.stop
    ].abs().max() < 0.006  # under half a millimetre
    assert sample_field(fields["head"], driven[:, HARD_PALATE]).abs().max() < 1e-4


def test_geometry_maps_tell_the_inside_of_the_tongue_from_the_air(control_points):
    points = control_points[:, [8]] + torch.tensor([(0, -0.06), (0, 0), (0, 0.06)])
    above, on, below = sample_field(geometry_maps(control_points)[:, :2], points)[0, :, 0]
    assert above > 0.8 and abs(on) < 0.15 and below < -0.8


def test_a_keypoint_s_field_is_its_affine_map():
    driven, source = torch.zeros(2, 1, KEYPOINT_COUNT, 5)
    driven[0, 3, :2] = torch.tensor([0.2, -0.1])
    source[0, 3] = torch.tensor([0.3, 0.1, np.log(1.5), np.log(1.5), 0.4])
    coordinates = torch.complex(*grid_coordinates(FIELD_SIZE, FIELD_SIZE, source))
    wanted = (0.3 + 0.1j) + 1.5 * complex(np.exp(0.4j)) * (coordinates - (0.2 - 0.1j))
    masks = torch.zeros(1, 1, KEYPOINT_COUNT, FIELD_SIZE, FIELD_SIZE)
    masks[:, :, 3] = 1
    field = torch.complex(*keypoint_fields(source, driven, masks)[0, 0])
    assert (coordinates + field - wanted).abs().max() < 1e-5


def test_folding_the_batch_norms_changes_no_output(control_points):
    model = load_motion(RendererSettings(device="cpu"))
    pictures = torch.nn.functional.interpolate(torch.rand(1, 3, 12, 12), 256, mode="bilinear")

    @torch.no_grad()
    def output():
        return model(model.encode_source(pictures, control_points), raise_tongue(control_points))

    before = output()
    fold_batch_norms(model)
    for wanted, found in zip(before, output(), strict=True):
        assert (wanted - found).abs().max() < 1e-3


def test_the_compositor_draws_what_training_sees(control_points):
    torch.manual_seed(0)
    model = MotionTransfer().eval()
    model.generator.touches.bias.data[-1] = 0.5
    pictures = torch.nn.functional.interpolate(torch.rand(1, 3, 12, 12), 256, mode="bilinear")
    with torch.no_grad():
        source = model.encode_source(pictures, control_points)
        output = model(source, raise_tongue(control_points))
        wanted = compose_frames(pictures, source, output)[0].permute(1, 2, 0).clamp(0, 1) * 255
    picture = np.dstack([*(pictures[0] * 255).round(), np.full((256, 256), 255)]).astype(np.uint8)
    fills = source.fill_weights[0].flatten(1).numpy() @ picture[::2, ::2].reshape(-1, 4)
    fields, shares, light = (part[0].numpy() for part in output)
    drawn = Compositor(picture, Affine.zoom(1), fills).compose(fields, shares, 255 * light)
    assert np.abs(drawn[..., :3] - wanted.numpy()).mean() < 1
    assert np.abs(picture[..., :3] - wanted.numpy()).mean() > 4
    assert (drawn[..., 3] == 255).all()
