"""The reader: for each token of a chat, whether it is plain, worth recalling, or foreign."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

import torch
from torch import Tensor

from . import corpus
from .corpus import Chat, Message, Span
from .model import Body

# The head's outputs, in the order of `src/embed/mod.rs`.
PLAIN, WORTH, FOREIGN = range(3)
OUTPUTS = 3
LAYERS = 10
RATE = 8e-4
TOKENS_A_BATCH = 700
LONGEST_WINDOW = 256
# A longer real turn is cut, since the middle of a paste teaches little.
LONGEST_REAL_TURN = 500
# The share of the single sentences, and of the real turns with no label, in each pass.
SENTENCE_SHARE = 0.3
PLAIN_REAL_SHARE = 0.25


@dataclass
class Window:
    tokens: list[int]
    # For each token, the labels that count as right. None do for a speaker's mark.
    allowed: list[set[int]]


def labels_at(message: Message, place: int) -> set[int]:
    letter = next((span.letter for span in message.spans if span.start <= place < span.end), "s")
    return {"s": {PLAIN}, "x": {FOREIGN}, "n": {PLAIN, FOREIGN}}.get(letter, {WORTH})


def window(body: Body, messages: list[Message], is_answered: bool = True) -> Window:
    """As `src/reading/windows.rs` writes one. A last reply that is not answered yet cannot have been accepted."""
    text = ""
    allowed: list[set[int]] = []
    for message in messages:
        mark = f"\n{message.role}: " if text else f"{message.role}: "
        text += mark + message.text
        labels = [labels_at(message, place) for place in range(len(message.text))]
        if message is messages[-1] and message.role == "A" and not is_answered:
            labels = [{PLAIN, WORTH} if WORTH in label else label for label in labels]
        allowed += [set()] * len(mark) + labels
    encoding = body.tokenizer.encode(text)
    by_token: list[set[int]] = [allowed[end - 1] if end > start else set() for start, end in encoding.offsets]
    kept = [*range(min(len(by_token), LONGEST_WINDOW) - 1), -1]
    return Window([encoding.ids[index] for index in kept], [by_token[index] for index in kept])


def windows(body: Body, chat: Chat, random: Random) -> Iterator[Window]:
    """A turn is judged before its reply exists, so half the time a window ends with the user."""
    messages, start = chat.messages, 0
    while start < len(messages):
        end = min(start + random.choice([1, 2, 3, 3, 4] if start == 0 else [1, 2, 2, 3]), len(messages))
        # The message before is context, and is read again now that it is known whether it was accepted.
        yield window(body, messages[max(start - 1, 0) : end], is_answered=end == len(messages))
        start = end


def cut(message: Message) -> Message:
    return Message(message.role, message.text[:LONGEST_REAL_TURN], message.spans)


def examples(body: Body, real: Path, share: float, random: Random) -> list[Window]:
    lives = [life for life in corpus.documents("lives") if not corpus.is_held_out(life)]
    chats = [chat for document in lives + corpus.documents("messages") for chat in document.chats]
    for chat, _ in corpus.real_chats(real):
        turns = [turn for turn in chat.messages if turn.spans or random.random() < PLAIN_REAL_SHARE]
        chats += [Chat("", [cut(turn)]) for turn in turns]
    for path in sorted((corpus.ROOT / "extraction").glob("*.jsonl")):
        for line in corpus.records(path):
            span = Span(0, len(line["text"]), "n" if line["label"] == "none" else "f")
            if random.random() < SENTENCE_SHARE:
                chats.append(Chat("", [Message("U", line["text"], [span])]))
    chosen = Random(0).sample(chats, int(share * len(chats)))
    return [one for chat in chosen for one in windows(body, chat, random)]


def batches(body: Body, real: Path, share: float, random: Random) -> list[list[Window]]:
    """One pass over the data."""
    waiting = examples(body, real, share, random)
    random.shuffle(waiting)
    made: list[list[Window]] = [[]]
    for one in waiting:
        if sum(len(other.tokens) for other in made[-1]) >= TOKENS_A_BATCH:
            made.append([])
        made[-1].append(one)
    return made


def predict(body: Body, batch: list[Window]) -> tuple[Tensor, Tensor]:
    """For each token: the log of each label's probability, and whether that label is right."""
    allowed = torch.tensor([[label in right for label in range(OUTPUTS)] for one in batch for right in one.allowed])
    return body.head(body([one.tokens for one in batch])).log_softmax(-1), allowed


def loss(body: Body, batch: list[Window]) -> Tensor:
    logs, allowed = predict(body, batch)
    # A long paste counts for more than a short remark, but not by its length.
    weights = torch.tensor([len(one.tokens) ** -0.5 for one in batch for _ in one.tokens]) * allowed.any(-1)
    return -(logs.masked_fill(~allowed, -1e4).logsumexp(-1) * weights).sum() / weights.sum()


def report(body: Body) -> str:
    """Precision and recall by token, on the lives that are held out."""
    random = Random(0)
    lives = filter(corpus.is_held_out, corpus.documents("lives"))
    parts = [predict(body, [one for chat in life.chats for one in windows(body, chat, random)]) for life in lives]
    logs, allowed = (torch.cat(part) for part in zip(*parts, strict=True))
    certain = allowed.sum(-1) == 1
    guessed, right = logs[certain].argmax(-1), allowed[certain].int().argmax(-1)

    def figures(label: int) -> str:
        hits = ((guessed == label) & (right == label)).sum()
        return f"precision {hits / (guessed == label).sum():.3f}, recall {hits / (right == label).sum():.3f}"

    return f"worth recalling: {figures(WORTH)}; foreign: {figures(FOREIGN)}"
