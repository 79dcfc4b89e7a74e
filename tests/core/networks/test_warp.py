import itertools
import math

import numpy as np
import pytest
import torch

from core.networks.discriminators import Discriminator
from core.networks.lawdnet import LAWDNET_CONFIGS, Deformation, LawDNet, LawDNetConfig, Warping
from core.networks.lipsync_weights import load_lawdnet
from core.networks.warp import LocalAffines, local_affine_field, warp
from core.networks.weights import save_weights


def random_affines(channels=3, keypoints=4):
    torch.manual_seed(0)
    each = (2, channels, keypoints)
    return LocalAffines(
        keypoints=torch.rand(*each, 2) * 2 - 1,
        falloff=torch.rand(*each) * 6,
        scale=1 + 0.2 * torch.randn(*each, 2),
        angle=0.4 * torch.randn(*each),
        shift=0.2 * torch.randn(*each, 2),
    )


def by_the_equations(affines, item, channel, p):
    k, rho, scale, angle, shift = (part[item, channel].double().numpy() for part in affines)
    falloffs = [math.exp(-rho[i] * np.sum((p - k[i]) ** 2)) for i in range(len(k))]
    total = np.zeros(2)
    for i, falloff in enumerate(falloffs):
        omega = math.exp(falloff) / sum(map(math.exp, falloffs))  # 6
        cos, sin = math.cos(angle[i]), math.sin(angle[i])
        moved = np.diag(scale[i]) @ [[cos, -sin], [sin, cos]] @ (p - k[i]) + k[i] + shift[i]  # 5
        total += omega * falloff * (moved - p)  # 3 and 4
    return total


def test_the_field_is_equations_3_to_6_at_every_cell():
    affines, (height, width) = random_affines(), (5, 7)
    field = local_affine_field(affines, height, width).numpy()
    for item, channel, row, column in itertools.product(*map(range, (2, 3, height, width))):
        p = np.array([(2 * column + 1) / width - 1, (2 * row + 1) / height - 1])
        expected = by_the_equations(affines, item, channel, p)
        assert field[item, channel, :, row, column] == pytest.approx(expected, abs=1e-5)


def test_a_coarse_grid_warps_nearly_as_the_full_one_and_better_as_it_grows():
    affines = random_affines()
    ramps = torch.linspace(0, 1, 60).expand(2, 3, 60, 60)

    def warped(grid):
        return warp(ramps, local_affine_field(affines, grid, grid))[..., 10:-10, 10:-10]

    rough, fine = ((warped(grid) - warped(60)).abs().max() for grid in (6, 20))
    assert fine < rough / 4 and fine < 0.002
    assert (warped(60) - ramps[..., 10:-10, 10:-10]).abs().max() > 0.02


def test_each_channel_is_sampled_where_its_own_field_points():
    pictures = torch.rand(1, 2, 8, 10)
    field = torch.zeros(1, 2, 2, 4, 4)
    field[0, 0, 0], field[0, 1, 1] = 2 / 10, -4 / 8
    moved = warp(pictures, field)
    assert torch.allclose(moved[0, 0, :, :-1], pictures[0, 0, :, 1:], atol=1e-5)
    assert torch.allclose(moved[0, 1, 2:], pictures[0, 1, :-2], atol=1e-5)


@pytest.mark.parametrize("warping", Warping)
def test_every_parameter_of_the_motion_can_be_learned(warping):
    deformation = Deformation(LawDNetConfig(channels=2, warping=warping))
    deformation(torch.rand(2, 2, 24, 32), torch.rand(2, 10)).square().sum().backward()
    assert deformation.motion.bias.grad.count_nonzero() == deformation.motion.out_features


def test_weights_of_the_papers_size_load_and_run_as_that_size(tmp_path):
    save_weights(LawDNet(LAWDNET_CONFIGS["paper"]), tmp_path / "paper")
    model = load_lawdnet(tmp_path / "paper", "cpu")
    with torch.inference_mode():
        corrections = model.generator(
            torch.rand(1, 5, 40, 52), torch.rand(1, 3, 40, 52), torch.rand(1, 2, 5)
        )
    assert model.config.size == (416, 320) and {part.shape[2:] for part in corrections} == {
        (40, 52)
    }


def test_generator_and_discriminator_get_gradients_only_from_their_own_losses():
    discriminator, fake = Discriminator((4, 4)), torch.rand(2, 3, 16, 16, requires_grad=True)
    generator_loss, discriminator_loss = discriminator.losses(torch.rand(2, 3, 16, 16), fake)
    generator_loss.backward()
    assert fake.grad.any() and all(weight.grad is None for weight in discriminator.parameters())
    fake.grad = None
    discriminator_loss.backward()
    assert fake.grad is None and all(weight.grad.any() for weight in discriminator.parameters())


def test_the_temporal_discriminator_learns_to_see_flicker_in_frames_that_are_each_real():
    torch.manual_seed(0)
    discriminator = Discriminator((8, 8), temporal=True)
    optimiser = torch.optim.Adam(discriminator.parameters(), 1e-2)
    for _ in range(80):
        steady, flickering = (torch.randn(16, 1, n, 1, 1).expand(16, 3, 5, 4, 4) for n in (1, 5))
        optimiser.zero_grad()
        discriminator.losses(steady, flickering)[1].backward()
        optimiser.step()
    assert discriminator(steady).mean() > discriminator(flickering).mean() + 0.3
