import numpy as np
import torch

from core.networks.weights import write_tensors
from core.rigging.labels import network
from core.training.label_finder.augmentation import LabelDataset, sample_batch
from core.training.label_finder.dataset import generate_dataset
from core.training.label_finder.model import LabelFinderNet
from core.training.label_finder.train import train_label_finder


def marks_with(weights, colours, monkeypatch):
    monkeypatch.setattr(network, "WEIGHTS", weights)
    monkeypatch.setattr(network, "_weights", network._weights.__wrapped__)
    return network.predict_labels(colours)


def test_numpy_finds_what_the_trained_module_does(tmp_path, monkeypatch):
    torch.manual_seed(0)
    model, colours = (
        LabelFinderNet(),
        np.random.default_rng(0).integers(0, 255, (128, 192, 3), np.uint8),
    )
    batch = torch.from_numpy(colours).permute(2, 0, 1)[None] / 127.5 - 1
    model(batch)  # so that the batch norms have something to fold
    write_tensors(model.fused_weights(), tmp_path / "weights")
    found, expected = (
        marks_with(tmp_path / "weights", colours, monkeypatch),
        model(batch)[0].detach(),
    )
    assert np.allclose(found, expected[0].sigmoid(), rtol=0.01)
    assert np.ptp(found) > 0.05 * found.mean()


def test_an_augmented_picture_differs_from_its_clean_head_mostly_where_its_labels_are(qapp):
    dataset = LabelDataset(*map(torch.from_numpy, generate_dataset(3, 0)))
    labelled, clean, cover = sample_batch(dataset, 6, 256, np.random.default_rng(0))
    difference = (labelled - clean).abs().amax(1, keepdim=True)
    assert difference[cover > 0.8].mean() > 0.2
    assert difference[cover == 0].mean() < 0.03


def test_training_needs_no_data_and_leaves_only_the_weights(qapp, tmp_path, monkeypatch):
    train_label_finder(None, tmp_path / "weights", steps=1, device="cpu")
    assert [path.name for path in tmp_path.iterdir()] == ["weights"]
    found = marks_with(tmp_path / "weights", np.zeros((40, 50, 3), np.uint8), monkeypatch)
    assert found.shape == (40, 50) and np.isfinite(found).all()
