"""The optimiser's loop, which the encoder and the reader share."""

import time
from collections.abc import Callable
from copy import deepcopy
from pathlib import Path
from typing import TypeVar

import torch
from safetensors.torch import save_file
from torch import Tensor

from .model import Body

Batch = TypeVar("Batch")

WARM_UP = 0.04
STEPS_A_CHECKPOINT = 25
# What is saved is a running mean of the weights, whose judgements vary far less than those of any one step.
STEPS_IN_THE_MEAN = 200


def train(body: Body, batches: list[Batch], loss_of: Callable[[Batch], Tensor], rate: float, out: Path) -> None:
    """Saves the difference as it goes. `--start` takes a run up again from that file."""
    optimiser = torch.optim.AdamW(body.parameters(), lr=rate, betas=(0.9, 0.98), weight_decay=0.0)
    mean = deepcopy(body, {id(body.published): body.published})
    losses, started = [], time.monotonic()
    for step, batch in enumerate(batches, 1):
        done = step / (len(batches) + 1)
        optimiser.param_groups[0]["lr"] = rate * min(done / WARM_UP, 1.0, 2 * (1 - done))
        loss = loss_of(batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(body.parameters(), 1.0)
        optimiser.step()
        for kept, latest in zip(mean.parameters(), body.parameters(), strict=True):
            kept.data.lerp_(latest.data, 1 / min(step, STEPS_IN_THE_MEAN))
        losses.append(loss.item())
        if step % STEPS_A_CHECKPOINT == 0 or step == len(batches):
            seconds = time.monotonic() - started
            print(f"step {step} of {len(batches)}: loss {sum(losses) / len(losses):.3f}, {seconds:.0f} s", flush=True)
            save_file(mean.difference(), out)
            losses.clear()
    body.restore(mean.difference())
