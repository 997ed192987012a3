"""The reader: what each token of a chat is, and what the later of two statements does to the earlier."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import nan
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from . import corpus, pairs, splices
from .corpus import Chat, Message, Span
from .model import Body

# The head's outputs, in the order of `src/embed/judgement.rs`. The flags are: it opens a span, names a subject,
# leans on an earlier one, belongs in a profile, is a standing instruction, or is a passing one.
WHOSE, KIND, FLAGS, VERDICT = slice(0, 3), slice(3, 10), slice(10, 16), slice(16, 20)
PLAIN, WORTH, FOREIGN = range(3)
KINDS = {
    "decision": "d",
    "constraint": "c",
    "preference": "p",
    "fact": "f",
    "progress": "g",
    "todo": "t",
    "option": "o",
}
OUTPUTS = VERDICT.stop
RANK = 64
LAYERS = 10
RATE = 7e-4
TOKENS_A_BATCH = 1100
LONGEST_WINDOW = 256
# A longer real turn is cut, since the middle of a paste teaches little.
LONGEST_REAL_TURN = 500
LONGEST_ROLE_LINE = 200
# The share of the single sentences in each pass.
SENTENCE_SHARE = 0.3
# How much each counts beside whose words they are. A verdict counts as this many tokens of a short window.
KIND_WEIGHT, FLAG_WEIGHT, VERDICT_WEIGHT = 0.3, 0.6, 6.0
# A pair that both hold is hard while the reader gives that less than this probability.
EASY = 0.88
UNKNOWN = -100


@dataclass
class Label:
    # The answers that count as right. None do for a speaker's mark.
    whose: set[int]
    kind: int = UNKNOWN
    flags: tuple[float, ...] = (nan,) * 6
    verdict: int = UNKNOWN


@dataclass
class Window:
    tokens: list[int]
    labels: list[Label]


def label_of(message: Message, start: int, end: int, is_open: bool) -> Label:
    """For the token of these characters. A reply that is still open cannot have been accepted yet."""
    span = next((span for span in message.spans if span.start < end <= span.end), Span(0, 0, "s"))
    whose = {"s": {PLAIN}, "i": {PLAIN}, "x": {FOREIGN}, "n": {PLAIN, FOREIGN}}.get(span.letter, {WORTH})
    is_worth, is_marked = whose == {WORTH}, message.subjects is not None
    flags = [
        (start <= span.start, is_worth and span.end - span.start < len(message.text)),
        (any(subject.start < end <= subject.end for subject in message.subjects or []), is_marked),
        ("^" in span.signs, is_marked and is_worth),
        ("!" in span.signs or span.letter == "m", is_marked and is_worth),
        (span.letter == "m", is_worth and (is_marked or span.letter != "p")),
        (span.letter == "i", is_marked or whose != {PLAIN} or len(message.text) > LONGEST_REAL_TURN // 4),
    ]
    kind = "".join(KINDS.values()).find(span.letter.replace("m", "p"))
    return Label(
        whose | {PLAIN} if is_worth and is_open else whose,
        UNKNOWN if kind < 0 else kind,
        tuple(float(is_set) if is_known else nan for is_set, is_known in flags),
    )


def window(body: Body, messages: list[Message], is_answered: bool = True) -> Window:
    """As `src/reading/windows.rs` writes one."""
    text, starts = "", []
    for message in messages:
        text += f"\n{message.role}: " if text else f"{message.role}: "
        starts.append(len(text))
        text += message.text

    def label(start: int, end: int) -> Label:
        for message, at in zip(messages, starts, strict=True):
            if at < end <= at + len(message.text) and start < end:
                is_open = message is messages[-1] and message.role == "A" and not is_answered
                return label_of(message, start - at, end - at, is_open)
        return Label(set())

    encoding = body.tokenizer.encode(text)
    tokens, offsets = encoding.ids, encoding.offsets
    kept = [*range(min(len(tokens), LONGEST_WINDOW) - 1), -1]
    return Window([tokens[index] for index in kept], [label(*offsets[index]) for index in kept])


def out_of_context(message: Message) -> Message:
    """A short turn that is foreign as a whole is a line of a role-play, which only the turns before it can show."""
    is_line = message.role == "U" and len(message.text) < LONGEST_ROLE_LINE
    spans = [
        replace(span, letter="n") if is_line and span.letter == "x" and span.start == 0 else span
        for span in message.spans
    ]
    return replace(message, spans=spans)


def windows(body: Body, chat: Chat, random: Random) -> Iterator[Window]:
    """A turn is judged before its reply exists, so half the time a window ends with the user."""
    messages, start = chat.messages, 0
    while start < len(messages):
        end = min(start + random.choice([1, 2, 3, 3, 4] if start == 0 else [1, 2, 2, 3]), len(messages))
        # The message before is context, and is read again now that it is known whether it was accepted.
        first, *rest = messages[max(start - 1, 0) : end]
        yield window(body, [out_of_context(first) if start > 1 else first, *rest], is_answered=end == len(messages))
        start = end


def pair_window(body: Body, pair: pairs.Pair) -> Window:
    """The verdict is the opening token's."""
    tokens = body.tokenizer.encode(pair.text()).ids
    return Window(tokens, [Label(set(), verdict=pair.verdict), *[Label(set())] * (len(tokens) - 1)])


def cut(message: Message) -> Message:
    return Message(message.role, message.text[:LONGEST_REAL_TURN], message.spans)


def examples(body: Body, real: Path, share: float, random: Random) -> list[Window]:
    """`share` leaves out some of what was written. Every real chat is used."""
    lives = [life for life in corpus.documents("lives") if not corpus.is_held_out(life)]
    chats = [chat for document in lives + corpus.documents("messages") for chat in document.chats]
    notes = [chat for document in corpus.documents("notes") for chat in document.chats]
    lone = [
        Message("U", line["text"], [Span(0, len(line["text"]), KINDS.get(line["label"], "n"))])
        for path in sorted((corpus.ROOT / "extraction").glob("*.jsonl"))
        for line in corpus.records(path)
    ]
    facts = [sentence for sentence in lone if sentence.spans[0].letter != "n"]
    in_chats = [*splices.spliced(facts, chats + notes, random), *splices.answered(chats + notes, random)]
    in_chats += splices.picked(chats + notes, random)
    real_chats = [Chat("", [*map(cut, chat.messages)]) for chat, _ in corpus.real_chats(real)]
    real_chats = [*splices.filled(real_chats, facts, chats, random)]
    chats += [Chat("", [sentence]) for sentence in lone if random.random() < SENTENCE_SHARE]
    made = [one for chat in chats for one in windows(body, chat, random)]
    # These are short, and a subject may lie in any earlier message, so each is one window.
    made += [window(body, messages) for messages in in_chats + [chat.messages for chat in notes]]
    made += [pair_window(body, one) for one in pairs.examples(random)]
    made = random.sample(made, int(share * len(made)))
    made += [one for chat in real_chats for one in windows(body, chat, random)]
    return [one for one in made if len(one.tokens) > 2]


def batched(waiting: list[Window]) -> list[list[Window]]:
    made: list[list[Window]] = [[]]
    for one in waiting:
        if sum(len(other.tokens) for other in made[-1]) >= TOKENS_A_BATCH:
            made.append([])
        made[-1].append(one)
    return made


def hard_pairs(body: Body, share: float, random: Random) -> Iterator[Window]:
    """Hard negatives. Without them the reader takes any news of a change for a change of whatever came before."""
    for batch in batched([pair_window(body, pair) for pair in pairs.unrelated(random) if random.random() < share]):
        with torch.no_grad():
            odds = body.head(body([one.tokens for one in batch], first_only=True))[:, VERDICT]
        yield from (one for one, row in zip(batch, odds.softmax(-1), strict=True) if row[pairs.BESIDE] < EASY)


def batches(body: Body, real: Path, share: float, random: Random) -> list[list[Window]]:
    """One pass over the data."""
    waiting = [*examples(body, real, share, random), *hard_pairs(body, share, random)]
    random.shuffle(waiting)
    return batched(waiting)


def predict(body: Body, batch: list[Window]) -> tuple[Tensor, list[Label]]:
    return body.head(body([one.tokens for one in batch])), [label for one in batch for label in one.labels]


def loss(body: Body, batch: list[Window]) -> Tensor:
    odds, labels = predict(body, batch)

    def choice(part: slice, right: list[int]) -> Tensor:
        return functional.cross_entropy(odds[:, part], torch.tensor(right), ignore_index=UNKNOWN, reduction="none")

    allowed = torch.tensor([[answer in label.whose for answer in range(WHOSE.stop)] for label in labels])
    whose = -odds[:, WHOSE].log_softmax(-1).masked_fill(~allowed, -1e4).logsumexp(-1) * allowed.any(-1)
    flags = torch.tensor([label.flags for label in labels])
    missed = functional.binary_cross_entropy_with_logits(odds[:, FLAGS], flags.nan_to_num(), reduction="none")
    by_token = (
        whose
        + KIND_WEIGHT * choice(KIND, [label.kind for label in labels])
        + FLAG_WEIGHT * (missed * ~flags.isnan()).sum(-1)
    )
    # A long paste counts for more than a short remark, but not by its length.
    weights = torch.tensor([len(one.tokens) ** -0.5 for one in batch for _ in one.tokens])
    verdicts = VERDICT_WEIGHT * choice(VERDICT, [label.verdict for label in labels])
    return (by_token * weights + verdicts).sum() / weights.sum()


def report(body: Body) -> str:
    """Precision and recall on what is held out: by token of the lives, and by pair."""
    random = Random(0)
    lives = filter(corpus.is_held_out, corpus.documents("lives"))
    waiting = [one for life in lives for chat in life.chats for one in windows(body, chat, random)]
    waiting += [pair_window(body, pair) for group in pairs.groups(is_held_out=True) for pair in group]
    parts = [predict(body, batch) for batch in batched(waiting)]
    odds, labels = torch.cat([odds for odds, _ in parts]), [label for _, labels in parts for label in labels]
    whose = torch.tensor([min(label.whose) if len(label.whose) == 1 else UNKNOWN for label in labels])
    verdicts = torch.tensor([label.verdict for label in labels])

    def figures(name: str, part: slice, right: Tensor, answer: int) -> str:
        guessed, wanted = (odds[:, part].argmax(-1) == answer) & (right != UNKNOWN), right == answer
        hits = (guessed & wanted).sum()
        return f"{name}: precision {hits / guessed.sum():.3f}, recall {hits / wanted.sum():.3f}"

    rows = [("worth a note", WHOSE, whose, WORTH), ("foreign", WHOSE, whose, FOREIGN)]
    rows += [("repeats", VERDICT, verdicts, pairs.REPEATS), ("replaces", VERDICT, verdicts, pairs.REPLACES)]
    rows += [("goes against", VERDICT, verdicts, pairs.GOES_AGAINST)]
    return "; ".join(figures(*row) for row in rows)
