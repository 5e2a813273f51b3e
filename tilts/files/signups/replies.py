"""Entries written as labelled lines: "Name: Sir Kay", "Body: 4" and so on."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from .headings import Topic, topic_of
from .prose import LONGEST, bare, is_name, is_talk, knights_named
from .tables import Record

_NOTES = 5  # a virtue, a favour, a comment and some to spare
_LABEL = re.compile(r"([^:=,;|\t]{2,80}?)([:=]|\s[-–]\s|(?<=\?)\s|\t|\s(?=\d\d?\+? ?(?:$|[,;|])))")
_NEXT_PART = re.compile(r"[,;|/]\s*|\s[-–]\s|\s(?=(?:body|handling|armou?r)\b)", re.IGNORECASE)


class Answer(NamedTuple):
    label: str
    topic: Topic
    text: str


class Reply(NamedTuple):
    records: list[Record]
    answers: list[Answer]

    @property
    def fields(self) -> set[str]:
        return {answer.topic.field for answer in self.answers}

    def extend(self, more: "Reply") -> None:
        self.records.extend(more.records)
        self.answers.extend(more.answers)


def answers_in(text: str) -> list[Answer]:
    """Of a line that begins with a label, as in "Name: Sir Kay, Body: 4"."""
    text = re.sub(r"(?i)^stats?: *", "", bare(text).strip("| "))
    current = _answer(text) if len(text) <= LONGEST else None
    if current is None:
        return []
    answers = []
    start = len(text) - len(current.text)
    for joint in _NEXT_PART.finditer(text, start):
        rest = text[joint.end() :]
        following = _answer(rest) or _answer(_NEXT_PART.split(rest, maxsplit=1)[0].strip())
        if joint.start() >= start and following and following.topic.exact:
            answers.append(current._replace(text=text[start : joint.start()].strip(" ,;|/")))
            current = following
            start = joint.end() + len(following.label)
    answers.append(current._replace(text=text[start:]))
    return [answer._replace(text=answer.text.lstrip(" :=–\t").removeprefix("- ")) for answer in answers]


def _answer(text: str) -> Answer | None:
    found = _LABEL.match(text)
    if not found:
        return None
    label, joint = found.groups()
    rest = text[found.end() :]
    topic = topic_of(label.strip())
    if joint == " " and topic.field == "name" and not label.endswith("?"):
        return None  # "Knight 2"
    is_question = label.endswith("?") and bool(rest)
    is_caption = joint == ":" and not is_talk(label)
    if topic.exact or (topic.name and (is_question or is_caption)):
        return Answer(label.strip(), topic, rest.strip())
    return None


def _begins_another(reply: Sequence[Answer], answer: Answer) -> bool:
    """Two names side by side may be a player's and their character's, or a first name and a last."""
    if answer.topic.field == "notes":
        return sum(each.topic.field == "notes" for each in reply) >= _NOTES
    if answer.topic.field == "name" == reply[-1].topic.field:
        return any(each.topic.name == answer.topic.name for each in reply)
    return any(each.topic.field == answer.topic.field for each in reply)


def gather(labelled: Sequence[Reply], loose: Sequence[Record]) -> list[Reply]:
    """Joins single lines into replies. Blank lines, and labels that are not ours, do not end one."""
    unlabelled = {record.line: record for record in loose if ":" not in record.text}
    replies: list[Reply] = []
    for run in _runs(labelled, {record.line for record in loose} - unlabelled.keys()):
        above = unlabelled.get(run.records[0].line - 1)
        name = bare(above.text) if above else ""
        if above and "name" not in run.fields and is_name(name) and knights_named(name):
            replies.append(Reply([above, *run.records], [Answer("Name", topic_of("Name"), name), *run.answers]))
        elif replies and _adds_to(replies[-1], run, unlabelled):
            replies[-1].extend(run)
        else:
            replies.append(run)
    return replies


def _runs(labelled: Sequence[Reply], other_labels: set[int]) -> list[Reply]:
    runs: list[Reply] = []
    for line in labelled:
        follows = runs and other_labels.issuperset(_between(runs[-1], line))
        if follows and not _begins_another(runs[-1].answers, line.answers[0]):
            runs[-1].extend(line)
        else:
            runs.append(line)
    return runs


def _between(reply: Reply, later: Reply) -> range:
    return range(reply.records[-1].line + 1, later.records[0].line)


def _adds_to(reply: Reply, run: Reply, unlabelled: dict[int, Record]) -> bool:
    between = _between(reply, run)
    if any(line in unlabelled for line in between) or all(answer.topic.name == "remarks" for answer in run.answers):
        return False
    return reply.fields.isdisjoint(run.fields)
