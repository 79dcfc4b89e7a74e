"""The one training loop: AdamW with warm-up and decay, checkpoints, resuming and cancelling."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from core.networks.weights import read_tensors, write_tensors
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import QUIET, Progress

Losses = Callable[[np.random.Generator], Mapping[str, Tensor]]


@dataclass(frozen=True)
class Schedule:
    """The rate climbs for `warm_up` steps, holds, and falls to 0 over the last `decay` share."""

    steps: int
    rate: float = 1e-3
    warm_up: int = 100
    decay: float = 0.4
    weight_decay: float = 0.05
    checkpoint_every: int = 200

    def rate_at(self, step: int) -> float:
        left = (self.steps - step) / (self.steps * self.decay)
        return self.rate * min(1, (step + 1) / self.warm_up, left)


def train(
    model: nn.Module,
    losses: Losses,
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = QUIET,
) -> None:
    """Lower the sum of `losses`, which draws a batch with the generator that it is given.

    Training goes on from `checkpoint` if there is one. Each step has its own seed, so a run that
    was stopped and resumed ends with the same weights as one that was not.
    """
    learning = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(
        learning, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    first = _resume(model, optimiser, checkpoint) if checkpoint.exists() else 0
    if first:
        progress.warn(f"Training goes on from step {first}; delete {checkpoint} to start again.")
    recent: dict[str, float] = {}
    task = "Training"
    model.train()
    for step in range(first, schedule.steps):
        optimiser.param_groups[0]["lr"] = schedule.rate_at(step)
        terms = losses(np.random.default_rng(step))
        optimiser.zero_grad()
        torch.stack(list(terms.values())).sum().backward()
        nn.utils.clip_grad_norm_(learning, 5.0, error_if_nonfinite=True, foreach=True)
        optimiser.step()
        for name, term in terms.items():
            recent[name] = 0.98 * recent.get(name, term.item()) + 0.02 * term.item()
        done = step + 1
        if done % schedule.checkpoint_every == 0 or done == schedule.steps:
            _save(model, optimiser, done, checkpoint)
            summary = ", ".join(f"{name} {value:.2f}" for name, value in recent.items())
            task = f"Training ({summary})"
        try:
            progress.report(task, done / schedule.steps)
        except (Cancelled, KeyboardInterrupt):
            _save(model, optimiser, done, checkpoint)
            raise
    model.eval()


def mixed_precision(device: torch.device) -> torch.autocast:
    """bfloat16 where the hardware has it; elsewhere it would be slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def _save(model: nn.Module, optimiser: torch.optim.Optimizer, step: int, path: Path) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    tensors["run/step"] = torch.tensor(step)
    write_tensors(tensors, path)


def _resume(model: nn.Module, optimiser: torch.optim.Optimizer, path: Path) -> int:
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        for key, tensor in read_tensors(path).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor
        model.load_state_dict(groups.pop("model"))
        step = int(groups.pop("run")["step"])
    except (KeyError, ValueError, RuntimeError) as error:
        raise InputError(
            f"{path} is not a checkpoint of this model; move it away to train from the start."
        ) from error
    for index, state in groups.items():
        parameter = optimiser.param_groups[0]["params"][int(index)]
        # The fused update needs each moment laid out in memory as its parameter is.
        optimiser.state[parameter] = {
            name: tensor.to(parameter.device, copy=True)
            if name == "step"
            else torch.empty_like(parameter).copy_(tensor)
            for name, tensor in state.items()
        }
    return step
