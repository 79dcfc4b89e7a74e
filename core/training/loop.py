"""The one training loop: AdamW with warm-up and decay, checkpoints, resuming and cancelling."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from core.networks.weights import read_tensors, write_tensors
from core.runtime.errors import Cancelled, InputError
from core.runtime.progress import QUIET, Progress

LossFunction = Callable[[np.random.Generator], Mapping[str, Tensor]]
StepCallback = Callable[[int], None]  # called with the step number each time the losses are logged
LOG_EVERY = 10  # steps; reading the losses waits for the GPU, so it is not done every step


@dataclass(frozen=True)
class Schedule:
    """The length of a training run, and its learning rate at each step.

    The rate rises for `warm_up` steps, holds, and falls to 0 over the last `decay` fraction of the
    run. The run ends after `steps` or after `seconds`, whichever comes first.
    """

    steps: int
    rate: float = 1e-3
    warm_up: int = 100
    decay: float = 0.4
    weight_decay: float = 0.05
    checkpoint_every: int = 200
    seconds: float = math.inf

    def fraction_done(self, step: int, seconds: float) -> float:
        return min(1, max(step / self.steps, seconds / self.seconds))

    def rate_at(self, step: int, seconds: float = 0) -> float:
        remaining = (1 - self.fraction_done(step, seconds)) / self.decay
        return self.rate * min(1, (step + 1) / self.warm_up, remaining)


def train(
    model: nn.Module,
    losses: LossFunction,
    schedule: Schedule,
    checkpoint: Path,
    progress: Progress = QUIET,
    on_log: StepCallback | None = None,
) -> None:
    """Minimises the sum of `losses`, which draws a batch with the generator that it is given.

    Training resumes from `checkpoint` if that exists. Each step has its own seed, so a run that was
    stopped and resumed ends with the same weights as one that was not.
    """
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    optimiser = torch.optim.AdamW(
        parameters, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    step, elapsed = (
        _load_checkpoint(model, optimiser, checkpoint) if checkpoint.exists() else (0, 0.0)
    )
    if step:
        progress.warn(f"Training goes on from step {step}; delete {checkpoint} to start again.")
    started, task, pending_losses = time.monotonic() - elapsed, "Training", []
    model.train()
    while schedule.fraction_done(step, elapsed) < 1:
        optimiser.param_groups[0]["lr"] = schedule.rate_at(step, elapsed)
        terms = losses(np.random.default_rng(step))
        values = torch.stack([term.float() for term in terms.values()])
        optimiser.zero_grad()
        values.sum().backward()
        norm = nn.utils.clip_grad_norm_(parameters, 5.0, foreach=True)
        # As with a gradient scaler, the fused update skips a step whose gradients overflowed.
        optimiser.found_inf = (~norm.isfinite()).float()  # type: ignore[attr-defined]
        optimiser.step()
        pending_losses.append(values.detach())
        step, elapsed = step + 1, time.monotonic() - started
        fraction = schedule.fraction_done(step, elapsed)
        if step % LOG_EVERY == 0 or fraction == 1:
            means = dict(zip(terms, _mean_losses(pending_losses), strict=True))
            pending_losses.clear()
            if on_log:
                on_log(step)
            if step % schedule.checkpoint_every < LOG_EVERY:
                task = f"Training ({', '.join(f'{n} {mean:.2f}' for n, mean in means.items())})"
        if step % schedule.checkpoint_every == 0 or fraction == 1:
            _save_checkpoint(model, optimiser, step, elapsed, checkpoint)
        try:
            progress.report(task, fraction)
        except (Cancelled, KeyboardInterrupt):
            _save_checkpoint(model, optimiser, step, elapsed, checkpoint)
            raise
    model.eval()


def checkpoint_path(out: Path, *part: str | int) -> Path:
    """Returns the checkpoint file of the run that writes `out`, or of one part of that run."""
    return out.with_name(".".join(map(str, (out.name, *part, "checkpoint"))))


def mixed_precision(device: torch.device) -> torch.autocast:
    """Autocasts to bfloat16 if the hardware has it; emulated, it would be slower than float32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device.type, torch.bfloat16, enabled=native)


def _mean_losses(steps: list[Tensor]) -> list[float]:
    values = torch.stack(steps)
    if not values.isfinite().all(1).any():
        raise FloatingPointError("The losses are no longer numbers.")
    return values.nanmean(0).tolist()


def _save_checkpoint(
    model: nn.Module, optimiser: torch.optim.Optimizer, step: int, seconds: float, path: Path
) -> None:
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for index, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
    tensors |= {"run/step": torch.tensor(step), "run/seconds": torch.tensor(seconds)}
    write_tensors(tensors, path)


def _load_checkpoint(
    model: nn.Module, optimiser: torch.optim.Optimizer, path: Path
) -> tuple[int, float]:
    groups: dict[str, dict[str, Tensor]] = {}
    try:
        for key, tensor in read_tensors(path).items():
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = tensor
        model.load_state_dict(groups.pop("model"))
        run = groups.pop("run")
        step, seconds = int(run["step"]), float(run.get("seconds", 0))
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
    return step, seconds
