"""The aim: a small move of a published query vector, towards the published vectors of what helps such a prompt."""

from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor
from torch.nn import functional

from . import corpus, encoder, stores
from .model import Body

RANK = 32
STEPS = 150
PAIRS_A_STEP = 128
RATE = 0.02
PENALTY = 0.05
SCALE = 15.0
# As in `src/embed/aim.rs`.
SHARPNESS = 20.0
TOWARDS_AREAS = 0.4


def fit(model: Path, out: Path) -> None:
    body = Body(model, 1, 1, None, torch.float32)

    def embed(texts: list[str]) -> Tensor:
        with torch.no_grad():
            return torch.cat([encoder.embed(body, texts[at : at + 64]) for at in range(0, len(texts), 64)])

    # An area's direction is what sets its texts apart from all the others'.
    listed = corpus.records(corpus.ROOT / "recall" / "areas.jsonl")
    sides = ("prompt", "memory")
    texts_by_area = [area["phrases"] + [pair[side] for pair in area["pairs"] for side in sides] for area in listed]
    means = torch.stack([embed(texts).mean(0) for texts in texts_by_area])
    areas = functional.normalize(means - means.mean(0), dim=-1)

    pairs = [(pair["prompt"], pair["memory"]) for area in listed for pair in area["pairs"]]
    pairs += [(asked.text, line) for store in stores.personas() for asked in store.prompts for line in asked.needs]
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    centre = embed((corpus.ROOT.parent / "tools/pack-model/ordinary.txt").read_text().splitlines()).mean(0)
    directions = functional.normalize(embed(texts) - centre, dim=-1)
    leaning = directions + TOWARDS_AREAS * (SHARPNESS * directions @ areas.T).softmax(-1) @ areas
    places = {text: place for place, text in enumerate(texts)}
    numbers = torch.tensor([[places[text] for text in pair] for pair in pairs])

    measured = (0.1 * (torch.rand(RANK, len(centre)) - 0.5)).requires_grad_()
    moved = torch.zeros(RANK, len(centre), requires_grad=True)
    optimiser = torch.optim.Adam([measured, moved], lr=RATE, weight_decay=PENALTY)
    for step in range(STEPS):
        optimiser.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        prompts, needed = numbers[torch.randperm(len(numbers))[:PAIRS_A_STEP]].T
        lines, right = needed.unique(return_inverse=True)
        aimed = leaning[prompts] + directions[prompts] @ measured.T @ moved
        optimiser.zero_grad()
        functional.cross_entropy(SCALE * aimed @ directions[lines].T, right).backward()
        optimiser.step()
    save_file({"aim.areas": areas, "aim.moves": torch.cat([measured, moved], 1).detach()}, out)
