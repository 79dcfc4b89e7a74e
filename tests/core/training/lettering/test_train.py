import numpy as np
import torch

from core.networks.weights import write_tensors
from core.training.lettering.train import Marker, train_lettering
from core.vision.lettering import network


def marks_with(weights, colours, monkeypatch):
    monkeypatch.setattr(network, "WEIGHTS", weights)
    monkeypatch.setattr(network, "_weights", network._weights.__wrapped__)
    return np.array(network.find_marks(colours))


def test_numpy_finds_what_the_trained_module_does(tmp_path, monkeypatch):
    torch.manual_seed(0)
    model, colours = Marker(), np.random.default_rng(0).integers(0, 255, (64, 96, 3), np.uint8)
    batch = torch.from_numpy(network.levelled(colours, colours)).permute(2, 0, 1)[None]
    model(batch)  # so that the batch norms have something to fold
    write_tensors(model.folded(), tmp_path / "weights")
    found = marks_with(tmp_path / "weights", colours, monkeypatch)
    assert np.allclose(found, model(batch)[0].sigmoid().detach(), rtol=0.01)
    assert found.std() > 1e-3


def test_training_needs_no_data_and_leaves_only_the_weights(tmp_path, monkeypatch):
    train_lettering(None, tmp_path / "weights", steps=1)
    assert [path.name for path in tmp_path.iterdir()] == ["weights"]
    found = marks_with(tmp_path / "weights", np.zeros((40, 50, 3), np.uint8), monkeypatch)
    assert found.shape == (2, 40, 50) and np.isfinite(found).all()
