"""Every kind of training file as stores: some lines, and prompts that say which of them help."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from . import corpus
from .corpus import Document, Message, Span

SENTENCE_END = re.compile(r"[.?!]\s|[。？！\n]")
LONGEST_PASSAGE_BYTES = 220
UNMARKED_LINES_A_LIFE = 6


@dataclass
class Asked:
    text: str
    # A kind of `writing.md`, or "personal" for a prompt that needs something and is of no known kind.
    kind: str
    needs: list[str] = field(default_factory=list)
    may: list[str] = field(default_factory=list)
    is_real: bool = False


@dataclass
class Store:
    lines: list[str] = field(default_factory=list)
    prompts: list[Asked] = field(default_factory=list)


def joined(stores: list[Store]) -> Store:
    lines = dict.fromkeys(line for store in stores for line in store.lines)
    return Store(list(lines), [asked for store in stores for asked in store.prompts])


def sentence_around(message: Message, span: Span) -> Span:
    ends = [found.end() for found in SENTENCE_END.finditer(message.text)]
    start = max((end for end in ends if end <= span.start), default=0)
    end = min((end for end in ends if end >= span.end), default=len(message.text))
    return Span(start, end, span.letter) if len(message.text[start:end].encode()) <= LONGEST_PASSAGE_BYTES else span


def life_store(life: Document, random: Random | None) -> Store:
    """A span stands as the product would hold it: mostly as its sentence behind its title, and sometimes bare."""
    holders: dict[str, list[str]] = {}
    unmarked = []
    for chat in life.chats:
        for message in chat.messages:
            spans = [span for span in message.spans if span.number]
            for span in spans:
                shown = span if random and random.random() < 0.25 else sentence_around(message, span)
                title = "" if random and random.random() < 0.25 else f"{chat.title}: "
                line = title + message.text[shown.start : shown.end].strip()
                for held in spans:
                    if shown.start <= held.start and held.end <= shown.end:
                        holders.setdefault(held.number, []).append(line)
            if message.role == "U" and not message.spans:
                unmarked.append(f"{chat.title}: {message.text[:120]}")

    def lines(numbers: list[str]) -> list[str]:
        return [line for number in numbers for line in holders.get(number, [])]

    prompts = [Asked(prompt.text, prompt.kind, lines(prompt.needs), lines(prompt.may)) for prompt in life.prompts]
    idle = random.sample(unmarked, min(len(unmarked), UNMARKED_LINES_A_LIFE)) if random else unmarked
    return Store(list(dict.fromkeys(lines(list(holders)) + idle)), prompts)


def personas() -> Iterator[Store]:
    for language in ("en", "zh"):
        for persona in corpus.records(corpus.ROOT / "recall" / f"{language}.jsonl"):
            texts = {memory["id"]: memory["text"] for memory in persona["memories"]}
            prompts = [
                Asked(
                    "\n".join([*prompt.get("recent", []), prompt["text"]]),
                    "personal" if prompt["needs"] else "unknown" if prompt["may"] else "none",
                    [texts[name] for name in prompt["needs"]],
                    [texts[name] for name in prompt["may"]],
                )
                for prompt in persona["prompts"]
            ]
            yield Store(list(texts.values()), prompts)


def searches() -> Iterator[Store]:
    for language in ("en", "zh"):
        for store in corpus.records(corpus.ROOT / "search" / f"{language}.jsonl"):
            lines = store["messages"]
            yield Store(
                lines, [Asked(one["text"], "unknown", [lines[n] for n in one["needs"]]) for one in store["questions"]]
            )


def groups() -> Iterator[Store]:
    """Stores of one line or a few, which are joined at random."""
    for path in sorted((corpus.ROOT / "prompts").glob("*.txt")):
        for group in re.split(r"\n(?== )", "\n" + path.read_text())[1:]:
            said, *lines = group.splitlines()
            wanted = [Asked(line[2:], "implicit", [said[2:]]) for line in lines if line.startswith("+ ")]
            yield Store([said[2:]], wanted + [Asked(line[2:], "none") for line in lines if line.startswith("- ")])
    for one in corpus.records(corpus.ROOT / "recall" / "help.jsonl"):
        yield Store(
            one["helps"] + one["idle"], [Asked(one["prompt"], "personal" if one["helps"] else "none", one["helps"])]
        )
    for area in corpus.records(corpus.ROOT / "recall" / "areas.jsonl"):
        for pair in area["pairs"]:
            yield Store([pair["memory"]], [Asked(pair["prompt"], "implicit", [pair["memory"]])])


def lone_prompts(real: Path, random: Random) -> Iterator[Asked]:
    """Prompts with no store. Of a real chat, they are its opening and sometimes a later turn."""
    for document in corpus.documents("prompts"):
        yield from (Asked(prompt.text, prompt.kind) for prompt in document.prompts)
    for one in corpus.records(corpus.ROOT / "recall" / "prompts.jsonl"):
        yield Asked(
            one["text"], "resume" if one.get("resumes") else "none" if one["wants"] == "nothing" else "personal"
        )
    for chat, personal in corpus.real_chats(real):
        turn = random.randrange(len(chat.messages)) if random.random() < 0.3 else 0
        yield Asked(chat.messages[turn].text, "personal" if turn in personal else "none", is_real=True)
