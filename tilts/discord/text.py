"""Text cut to fit Discord's messages."""

from collections.abc import Iterable

from tilts.files.forum_posts import MESSAGE_LENGTH, length

ROOM = MESSAGE_LENGTH - 100  # the rest is for pings


def in_messages(lines: Iterable[str]) -> list[str]:
    """As few messages as hold these lines. Only a line that is too long for a message is cut."""
    messages: list[str] = []
    for line in lines:
        for piece in _pieces(line):
            if messages and length(f"{messages[-1]}\n{piece}") <= ROOM:
                messages[-1] += f"\n{piece}"
            else:
                messages.append(piece)
    return [message.strip() for message in messages if message.strip()]


def _pieces(line: str) -> list[str]:
    if length(line) <= ROOM:
        return [line]
    middle = len(line) // 2
    after_a_space = line.rfind(" ", middle // 2, middle) + 1
    before_an_escape = len(line[:middle].rstrip("\\"))
    between_escapes = middle // 2 * 2  # of a line that is all backslashes
    cut = after_a_space or before_an_escape or between_escapes
    return [*_pieces(line[:cut]), *_pieces(line[cut:])]
