from core.networks.inpainter import InpainterNet
from core.networks.weights import load_weights
from core.training.inpainter import train


def test_training_needs_no_data_and_leaves_only_the_weights(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(train, "PAGES_PER_HEAD", 2)
    train.train_inpainter(None, tmp_path / "weights", steps=1, device="cpu")
    assert [path.name for path in tmp_path.iterdir()] == ["weights"]
    load_weights(model := InpainterNet(), tmp_path / "weights")
    assert all(weight.isfinite().all() for weight in model.parameters())
