"""Pairs of statements, each with what the later does to the earlier."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from . import corpus
from .corpus import Document

# In the order of `src/embed/judgement.rs`.
BESIDE, REPEATS, REPLACES, GOES_AGAINST = range(4)
SIGNS = {"+": BESIDE, "=": REPEATS, ">": REPLACES, "!": GOES_AGAINST}
NAMES = {"beside": BESIDE, "repeats": REPEATS, "replaces": REPLACES}
# One written group in this many is never trained on.
HELD_OUT = 25
# How many pairs of a life's spans that leave each other alone are used, and how many are searched for hard ones.
NEIGHBOURS_A_LIFE = 7
SEARCHED_A_LIFE = 110
# The share of the groups that meet their own first line.
COPY_SHARE = 0.1
# The share of the pairs that a group implies which are used in each pass.
IMPLIED_SHARE = 0.2


@dataclass
class Pair:
    earlier: str
    later: str
    verdict: int

    def text(self) -> str:
        """As `src/embed/judgement.rs` writes one."""
        return f"1: {self.earlier}\n2: {self.later}"


def groups(is_held_out: bool) -> Iterator[list[Pair]]:
    for path in sorted((corpus.ROOT / "pairs").glob("*.txt")):
        for index, group in enumerate(re.split(r"\n@ ", "\n" + path.read_text())[1:]):
            earlier, *lines = group.splitlines()
            if (index % HELD_OUT == 0) == is_held_out:
                yield [Pair(earlier, line[2:], SIGNS[line[0]]) for line in lines if line[:1] in SIGNS]


def as_note(pair: Pair, random: Random) -> Pair:
    """A note that is cut from a chat has no full stop, and one that is handed over may have."""
    earlier, later = (text.rstrip(".。") if random.random() < 0.75 else text for text in (pair.earlier, pair.later))
    return Pair(earlier, later, pair.verdict)


def implied(group: list[Pair]) -> Iterator[Pair]:
    """A repeat can stand in for the first line, and the first line said again takes a change back."""
    first = group[0].earlier
    for pair in group:
        if pair.verdict == REPEATS:
            yield Pair(pair.later, first, REPEATS)
            yield from (Pair(pair.later, other.later, other.verdict) for other in group if other is not pair)
        elif pair.verdict == REPLACES:
            yield Pair(pair.later, first, REPLACES)


def overlap(one: str, other: str) -> float:
    size = 4 if one.isascii() else 2
    ones, others = ({text[at : at + size] for at in range(len(text))} for text in (one.lower(), other.lower()))
    return len(ones & others) / (len(ones) + len(others) + 1)


def mined(life: Document, random: Random, neighbours: int = NEIGHBOURS_A_LIFE) -> Iterator[Pair]:
    """A life's changes, and as hard negatives the spans that are most like an earlier one which they leave alone."""
    said = [
        (span, chat.title, message.text[span.start : span.end])
        for chat in life.chats
        for message in chat.messages
        for span in message.spans
        if span.number and span.letter != "s"
    ]
    replaced = {number for span, _, _ in said for number in span.replaces}
    beside = []
    for index, (span, title, text) in enumerate(said):
        for old, old_title, old_text in said[:index]:
            shown = (f"{old_title}: {old_text}", f"{title}: {text}") if random.random() < 0.3 else (old_text, text)
            if old.number in span.replaces:
                yield Pair(*shown, REPLACES)
            elif not (span.replaces and old.number in replaced):
                # The words of a change are the likeliest to be taken for a change of something else.
                likeness = overlap(old_text, text) + (0.03 if span.replaces else 0)
                beside.append((likeness * random.random(), Pair(*shown, BESIDE)))
    yield from (pair for _, pair in sorted(beside, key=lambda scored: -scored[0])[:neighbours])


def unrelated(random: Random) -> list[Pair]:
    """Many pairs that both hold, each of one life."""
    lives = [life for life in corpus.documents("lives") if not corpus.is_held_out(life)]
    return [pair for life in lives for pair in mined(life, random, SEARCHED_A_LIFE) if pair.verdict == BESIDE]


def examples(random: Random) -> list[Pair]:
    written = [[as_note(pair, random) for pair in group] for group in groups(is_held_out=False) if group]
    pairs = [pair for group in written for pair in group]
    for group in written:
        pairs += [pair for pair in implied(group) if random.random() < IMPLIED_SHARE]
        if (other := random.choice(written)) is not group:
            earlier = random.choice([group[0].earlier, random.choice(group).later])
            pairs.append(Pair(earlier, random.choice([other[0].earlier, other[0].later]), BESIDE))
        if random.random() < COPY_SHARE:
            pairs.append(Pair(group[0].earlier, group[0].earlier, REPEATS))
    lines = corpus.records(corpus.ROOT / "pairs" / "changes.jsonl")
    pairs += [Pair(line["old"], line["new"], NAMES[line["label"]]) for line in lines]
    lives = [life for life in corpus.documents("lives") if not corpus.is_held_out(life)]
    return pairs + [pair for life in lives for pair in mined(life, random)]
