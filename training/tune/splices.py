"""Puts the same words in contexts that change their label, so that the reader must learn the context."""

import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from .corpus import ROOT, Chat, Message, Span

# An exchange that is only context is kept short.
LONGEST_CONTEXT = 160
LONGEST_PROPOSAL = 300
LONGEST_PASTE = 600
LONGEST_REPLY = 90
LONGEST_OPTION_BYTES = 70
PLACES = ("first", "second", "third")
PHRASES: dict[str, dict[str, list[str]]] = json.loads((ROOT / "phrases.json").read_text())


def is_chinese(message: Message) -> bool:
    return any("\u4e00" <= character <= "\u9fff" for character in message.text)


def is_foreign(message: Message) -> bool:
    return any(span.letter == "x" for span in message.spans)


def phrase(use: str, like: Message, random: Random) -> str:
    return random.choice(PHRASES["zh" if is_chinese(like) else "en"][use])


def behind(opening: str, fact: Message, letter: str) -> Message:
    return Message("U", opening + fact.text, [Span(len(opening), len(opening) + len(fact.text), letter)])


def joined(messages: list[Message]) -> Message:
    """One turn that says all of these."""
    turn = Message("U", "", [])
    for message in messages:
        if turn.text:
            stop = "。" if is_chinese(turn) else "."
            turn.text += (stop if turn.text[-1].isalnum() else "") + ("" if is_chinese(turn) else " ")
        at = len(turn.text)
        turn.spans += [replace(span, start=span.start + at, end=span.end + at) for span in message.spans]
        turn.text += message.text
    return turn


def spliced(facts: list[Message], chats: list[Chat], random: Random) -> Iterator[list[Message]]:
    """Each fact in one context: after an exchange or a fact, among other sentences, before a paste, or quoted."""
    for chinese in (False, True):
        own = [fact for fact in facts if is_chinese(fact) == chinese]
        openings = [chat.messages[:2] for chat in chats if len(chat.messages) > 1]
        openings = [pair for pair in openings if pair[0].role == "U" and is_chinese(pair[0]) == chinese]
        short = [pair for pair in openings if all(len(one.text) < LONGEST_CONTEXT for one in pair)]
        exchanges = [pair for pair in short if not any(map(is_foreign, pair))]
        requests = [turn for turn, _ in exchanges if not turn.spans]
        pastes = [turn for turn, _ in openings if is_foreign(turn) and "\n" in turn.text[: turn.spans[0].start]]
        pastes = [turn for turn in pastes if len(turn.text) < LONGEST_PASTE]
        for fact in own:
            way = random.random()
            if way < 0.2:
                turn, reply = random.choice(exchanges)
                # A turn on something else accepts nothing of the reply.
                yield [turn, replace(reply, spans=[]), fact]
            elif way < 0.35:
                yield [random.choice(own), Message("A", phrase("acknowledge", fact, random), []), fact]
            elif way < 0.5:
                said = [fact, *random.sample(own, random.randint(0, 2))]
                said.insert(random.choice([0, len(said)]), random.choice(requests))
                yield [joined(said)]
            elif way < 0.9:
                use, letter = random.choice([("open", fact.spans[0].letter)] * 2 + [("quote", "x"), ("suppose", "x")])
                typed = replace(fact, text=fact.text.lower().rstrip(".。")) if random.random() < 0.6 else fact
                yield [behind(phrase(use, fact, random), typed, letter)]
            else:
                yield [joined([fact, random.choice(pastes)])]


def answered(chats: list[Chat], random: Random) -> Iterator[list[Message]]:
    """Each short reply that is all one accepted proposal, once with a bare yes and once with a bare no."""
    for chat in chats:
        for turn, reply in pairwise(chat.messages):
            marked = sum(span.end - span.start for span in reply.spans if span.letter == "a")
            if len(turn.text) < LONGEST_CONTEXT and len(reply.text) < min(LONGEST_PROPOSAL, 2 * marked):
                yield [turn, reply, Message("U", phrase("accept", turn, random), [])]
                yield [turn, replace(reply, spans=[]), Message("U", phrase("refuse", turn, random), [])]


def picked(chats: list[Chat], random: Random) -> Iterator[list[Message]]:
    """Each short accepted proposal in a numbered list with others, of which the user picks one by its place alone."""
    offered = [
        (turn, reply.text[span.start : span.end])
        for chat in chats
        for turn, reply in pairwise(chat.messages)
        for span in reply.spans
        if span.letter == "a" and len(turn.text) < LONGEST_CONTEXT
    ]
    for chinese in (False, True):
        own = [one for one in offered if is_chinese(one[0]) == chinese and len(one[1].encode()) < LONGEST_OPTION_BYTES]
        for turn, option in own:
            options = [option, *(other for _, other in random.sample(own, random.randint(1, 2)))]
            random.shuffle(options)
            pick, reply = random.randrange(len(options)), Message("A", phrase("offer", turn, random), [])
            for place, text in enumerate(options):
                reply.text = f"{reply.text}\n{place + 1}. ".lstrip()
                if place == pick:
                    reply.spans.append(Span(len(reply.text), len(reply.text) + len(text), "a"))
                reply.text += text
            reply.text = f"{reply.text}\n{phrase('ask', turn, random)}".rstrip()
            yield [turn, reply, Message("U", phrase(PLACES[pick], turn, random), [])]


def filled(real: list[Chat], facts: list[Message], chats: list[Chat], random: Random) -> Iterator[Chat]:
    """Real chats have no replies and few facts. Some get both, so that a lack of replies tells the reader nothing."""
    replies = [one for chat in chats for one in chat.messages if one.role == "A" and not one.spans]
    replies = [reply for reply in replies if len(reply.text) < LONGEST_REPLY]
    for chinese in (False, True):
        own, answers = ([one for one in some if is_chinese(one) == chinese] for some in (facts, replies))
        for chat in real:
            if is_chinese(chat.messages[0]) != chinese:
                continue
            turns = [*chat.messages]
            if random.random() < 0.25 and not any(map(is_foreign, turns)):
                turns.insert(random.randint(1, len(turns)), random.choice(own))
            if random.random() < 0.4:
                turns = [one for turn in turns for one in (turn, random.choice(answers))][:-1]
            yield Chat("", turns)
