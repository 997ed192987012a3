"""Reads the chats and prompts of `training/`. `writing.md` describes the text files."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parent.parent
MARK = re.compile(r"⟦([a-z])([!^]*)(\d*)(>[\d,> ]*)?\||[⟧⟨⟩]")
PROMPT = re.compile(r"\?([a-z]+) (.*?)(?:\s*=>([\d ,]*))?(?:\s*~([\d ,]*))?\s*")


@dataclass
class Span:
    start: int
    end: int
    letter: str
    number: str = ""
    signs: str = ""
    # The numbers of the spans that it makes untrue.
    replaces: list[str] = field(default_factory=list)


@dataclass
class Message:
    role: str
    text: str
    spans: list[Span]
    # `None` where subjects and signs were not marked.
    subjects: list[Span] | None = None


@dataclass
class Chat:
    title: str
    messages: list[Message] = field(default_factory=list)


@dataclass
class Prompt:
    text: str
    kind: str
    needs: list[str] = field(default_factory=list)
    may: list[str] = field(default_factory=list)


@dataclass
class Document:
    name: str
    chats: list[Chat]
    prompts: list[Prompt]


def records(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines() if line]


def documents(folder: str) -> list[Document]:
    return [document(path) for path in sorted((ROOT / folder).glob("*.txt"))]


def is_held_out(life: Document) -> bool:
    """Each writer's first life is never trained on."""
    return life.name.endswith("01")


def document(path: Path) -> Document:
    chats: list[Chat] = []
    prompts = []
    for entry in re.split(r"\n(?=##(?: |\n)|[UA]: |\?[a-z]+ )", "\n" + path.read_text()):
        if entry.startswith("##"):
            chats.append(Chat(entry[2:].strip()))
        elif entry.startswith(("U: ", "A: ")):
            chats[-1].messages.append(unmarked(entry[0], entry[3:].strip(), path.parent.name == "notes"))
        elif found := PROMPT.fullmatch(entry.split("\n")[0]):
            kind, text, needs, may = found.groups("")
            prompts.append(Prompt(text, kind, re.findall(r"\d+", needs), re.findall(r"\d+", may)))
    return Document(path.stem, chats, prompts)


def unmarked(role: str, marked: str, has_subjects: bool) -> Message:
    text, read = "", 0
    spans: list[Span] = []
    subjects: list[Span] = []
    for mark in MARK.finditer(marked):
        text += marked[read : mark.start()]
        read = mark.end()
        letter, signs, number, replaces = mark.groups("")
        marks = subjects if mark[0] in "⟨⟩" else spans
        if mark[0] not in "⟧⟩":
            marks.append(Span(len(text), len(text), letter, number, signs, re.findall(r"\d+", replaces)))
        elif marks:
            marks[-1].end = len(text)
    return Message(role, text + marked[read:], spans, subjects if has_subjects else None)


def real_chats(path: Path) -> Iterator[tuple[Chat, set[int]]]:
    """Each labelled chat of a file of real turns, and which of its turns are personal prompts."""
    turns = {chat["id"]: chat["turns"] for chat in records(path)}
    for labels in records(ROOT / "real" / "labels.jsonl"):
        messages = [Message("U", text, []) for text in turns[labels["id"]]]
        for turn, start, end, letter in labels["spans"]:
            messages[turn].spans.append(Span(start, end, letter))
        yield Chat("", messages), set(labels["personal"])
