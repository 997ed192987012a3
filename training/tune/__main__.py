"""`python -m tune encoder|reader|aim MODEL REAL OUT`: trains one part, and saves its difference from the model."""

import argparse
from functools import partial
from pathlib import Path
from random import Random

import torch
from safetensors.torch import load_file

from . import aim, encoder, reader
from .loop import train
from .model import Body


def main() -> None:
    parser = argparse.ArgumentParser(prog="tune", description=__doc__)
    parser.add_argument("part", choices=["encoder", "reader", "aim"])
    parser.add_argument("model", type=Path, help="the folder of the published model")
    parser.add_argument("real", type=Path, help="the real chats that real/labels.jsonl labels")
    parser.add_argument("out", type=Path, help="the safetensors file to write")
    parser.add_argument("--passes", type=int, default=2, help="0 only reports")
    parser.add_argument("--share", type=float, default=1.0, help="how much of the data to use, for a learning curve")
    parser.add_argument("--start", type=Path, help="a saved difference to go on from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--bfloat16", action="store_true", help="over twice as fast on a processor that has it")
    options = parser.parse_args()

    torch.set_num_threads(options.threads)
    torch.manual_seed(options.seed)
    random = Random(options.seed)
    if options.part == "aim":
        return aim.fit(options.model, options.out)
    task = {"encoder": encoder, "reader": reader}[options.part]
    body = Body(
        options.model, task.OUTPUTS, task.RANK, task.LAYERS, torch.bfloat16 if options.bfloat16 else torch.float32
    )
    if options.start:
        body.restore(load_file(options.start))
    batches = [one for _ in range(options.passes) for one in task.batches(body, options.real, options.share, random)]
    train(body, batches, partial(task.loss, body), task.RATE, options.out)
    with torch.no_grad():
        print(task.report(body))


main()
