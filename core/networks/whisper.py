"""The encoder of Whisper (Radford et al. 2022), whose speech features suit most voices."""

from pathlib import Path

import torch
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional

BANDS, WIDTH, LAYERS = 80, 384, 4
_HEAD_WIDTH = 64
_PREFIX = "model.encoder."


class _Layer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.self_attn_layer_norm, self.final_layer_norm = nn.LayerNorm(WIDTH), nn.LayerNorm(WIDTH)
        self.self_attn = nn.ModuleDict(
            {f"{n}_proj": nn.Linear(WIDTH, WIDTH, bias=n != "k") for n in ("q", "k", "v", "out")}
        )
        self.fc1, self.fc2 = nn.Linear(WIDTH, 4 * WIDTH), nn.Linear(4 * WIDTH, WIDTH)

    def forward(self, features: Tensor) -> Tensor:
        *projections, out_projection = self.self_attn.values()
        normed = self.self_attn_layer_norm(features)
        query, key, value = (
            project(normed).unflatten(2, (-1, _HEAD_WIDTH)).transpose(1, 2)
            for project in projections
        )
        attended = functional.scaled_dot_product_attention(query, key, value)
        features = features + out_projection(attended.transpose(1, 2).flatten(2))
        return features + self.fc2(functional.gelu(self.fc1(self.final_layer_norm(features))))


class Whisper(nn.Module):
    """Whisper's encoder, with its attributes named as in the published weights."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.conv2 = nn.Conv1d(BANDS, WIDTH, 3, 1, 1), nn.Conv1d(WIDTH, WIDTH, 3, 2, 1)
        self.embed_positions = nn.Embedding(1500, WIDTH)
        self.layers = nn.ModuleList(_Layer() for _ in range(LAYERS))
        self.requires_grad_(False).eval()

    def forward(self, spectrum: Tensor) -> Tensor:
        """Return the first layer's input and every layer's output, for a log-mel spectrum.

        It maps (n, 4 * frames, BANDS) to (n, 2 * frames, LAYERS + 1, WIDTH).
        """
        level = 1.5 * spectrum.mT - 0.4  # on Whisper's own scale, 40 dB to the unit
        features = functional.gelu(self.conv2(functional.gelu(self.conv1(level)))).mT
        states = [features]
        features = features + self.embed_positions.weight[: features.shape[1]]
        for layer in self.layers:
            states.append(features := layer(features))
        return functional.layer_norm(torch.stack([state.float() for state in states], 2), (WIDTH,))


def read_whisper(path: Path) -> Whisper:
    """Load the encoder from the weights of `openai/whisper-tiny`, without reading the decoder."""
    model = Whisper()
    with safe_open(path, "pt") as file:
        model.load_state_dict(
            {name: file.get_tensor(_PREFIX + name) for name in model.state_dict()}
        )
    return model
