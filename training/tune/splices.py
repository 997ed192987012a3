"""Puts the single sentences into chats. Alone, they teach that a tidy sentence anywhere else was pasted."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from .corpus import Chat, Message

# An exchange that is only context is kept short.
LONGEST_CONTEXT = 160
LONGEST_PASTE = 600
ACKNOWLEDGEMENTS = {False: ["OK.", "Noted.", "Got it.", "Understood."], True: ["好的。", "明白了。", "收到。", "OK."]}


def is_chinese(message: Message) -> bool:
    return any("\u4e00" <= character <= "\u9fff" for character in message.text)


def is_foreign(message: Message) -> bool:
    return any(span.letter == "x" for span in message.spans)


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
    """Each fact after an unrelated exchange, after another fact, beside others in one turn, or before a paste."""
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
            if way < 0.35:
                turn, reply = random.choice(exchanges)
                # A turn on something else accepts nothing of the reply.
                yield [turn, replace(reply, spans=[]), fact]
            elif way < 0.55:
                yield [random.choice(own), Message("A", random.choice(ACKNOWLEDGEMENTS[chinese]), []), fact]
            elif way < 0.85:
                said = [fact, *random.sample(own, random.randint(0, 2))]
                said.insert(random.choice([0, len(said)]), random.choice(requests))
                yield [joined(said)]
            else:
                yield [joined([fact, random.choice(pastes)])]
