"""The encoder: a line lies near the prompts that it helps, and a prompt's vector says what it asks for."""

from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from . import corpus, stores
from .model import Body
from .stores import Store

# The head's outputs, in the order of `src/embed/mod.rs`. Each has the kinds of prompt that are, and that may be, such.
INTENTS = (
    ({"direct", "implicit", "changed", "agreed", "said", "resume", "profile", "recap", "personal"}, {"unknown"}),
    ({"said", "resume"}, {"unknown", "personal", "agreed", "recap"}),
    ({"profile"}, {"unknown"}),
    ({"recap"}, {"unknown"}),
)
OUTPUTS = len(INTENTS)
RANK = 32
LAYERS = None
RATE = 5e-4
# Times a cosine, this gives log-odds. `src/recall/ranking.rs` relies on it, and on the next.
SCALE = 30.0
# The cosine at which a line is as good as no line.
NEUTRAL = 0.75
# The head reads a vector of this length, here and in `tools/pack-model/tuning.rs`.
HEAD_SCALE = 10.0
LONGEST_TEXT = 64
GROUPS_A_BATCH = 24


def embed(body: Body, texts: list[str]) -> Tensor:
    """As in the product, a long text keeps both of its ends."""
    encoded = [encoding.ids for encoding in body.tokenizer.encode_batch(texts)]
    half = LONGEST_TEXT // 2
    tokens = [ids if len(ids) <= LONGEST_TEXT else ids[:half] + ids[-half:] for ids in encoded]
    return functional.normalize(body(tokens, first_only=True), dim=-1)


def batches(body: Body, real: Path, share: float, random: Random) -> list[Store]:
    """One pass over the data. A life is a batch, so its other lines are each prompt's hard negatives.

    `share` leaves out some of the stores, and none of the prompts that have no store.
    """
    lives = [stores.life_store(life, random) for life in corpus.documents("lives") if not corpus.is_held_out(life)]
    whole, groups = (
        random.sample(found, int(share * len(found)))
        for found in (lives + [*stores.personas(), *stores.searches()], list(stores.groups()))
    )
    random.shuffle(groups)
    made = whole + [stores.joined(groups[at : at + GROUPS_A_BATCH]) for at in range(0, len(groups), GROUPS_A_BATCH)]
    for asked in stores.lone_prompts(real, random):
        random.choice(made).prompts.append(asked)
    random.shuffle(made)
    return made


def predict(body: Body, store: Store) -> tuple[Tensor, Tensor, Tensor]:
    """By prompt: each line's log-odds, whether it is needed, and the log-odds of each intent."""
    vectors = embed(body, store.lines + [asked.text for asked in store.prompts])
    lines, prompts = vectors[: len(store.lines)], vectors[len(store.lines) :]
    needed = torch.tensor([[line in asked.needs for line in store.lines] for asked in store.prompts])
    harmless = torch.tensor([[line in asked.may for line in store.lines] for asked in store.prompts])
    # A real store is mostly chatter, so the real prompts, which are embedded anyway, also stand as idle lines.
    real = torch.tensor([asked.is_real for asked in store.prompts])
    is_own = torch.eye(len(prompts), dtype=torch.bool)[:, real]
    odds = SCALE * (prompts @ torch.cat([lines, prompts[real]]).T - NEUTRAL)
    odds = odds.masked_fill(torch.cat([harmless & ~needed, is_own], 1), -1e4)
    return odds, functional.pad(needed, (0, is_own.shape[1])), body.head(HEAD_SCALE * prompts)


def loss(body: Body, store: Store) -> Tensor:
    odds, needed, intents = predict(body, store)
    # Each needed line has to beat the idle ones, and no line at all. For the other prompts, no line has to win.
    rivals = functional.pad(odds.masked_fill(needed, -1e4), (0, 1)).logsumexp(-1)
    missed = (functional.softplus(rivals[:, None] - odds) * needed).sum(-1) / needed.sum(-1).clamp(min=1)
    needs_nothing = torch.tensor([asked.kind == "none" for asked in store.prompts])
    ranking = (missed + 0.3 * rivals * needs_nothing).mean()

    truths = torch.tensor([[float(asked.kind in are) for are, _ in INTENTS] for asked in store.prompts])
    known = torch.tensor([[asked.kind not in may for _, may in INTENTS] for asked in store.prompts])
    errors = functional.binary_cross_entropy_with_logits(intents, truths, reduction="none")
    return ranking + 2 * (errors * known).sum(-1).mean()


def report(body: Body) -> str:
    """On the lives that are held out: how often a needed line is among the first three, and the need is told."""
    found: dict[str, list[bool]] = {}
    for life in filter(corpus.is_held_out, corpus.documents("lives")):
        store = stores.life_store(life, None)
        odds, needed, intents = predict(body, store)
        hits = needed.gather(1, odds.topk(3).indices).any(-1)
        for asked, hit, need in zip(store.prompts, hits.tolist(), intents[:, 0].tolist(), strict=True):
            found.setdefault("need told", []).append((need > 0) == (asked.kind != "none"))
            if asked.needs:
                found.setdefault("implicit" if asked.kind == "implicit" else "other kinds", []).append(hit)
    return "; ".join(f"{name}: {sum(hits) / len(hits):.3f} of {len(hits)}" for name, hits in sorted(found.items()))
