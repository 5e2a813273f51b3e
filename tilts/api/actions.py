"""A call for every command."""

from django.http import HttpRequest, HttpResponse

from tilts import commands
from tilts.access import lookup
from tilts.access.actors import Role, party_to
from tilts.refusals import Refusal

from . import answers
from .door import actor, answer, fields, route, tourney_for


def _run(request: HttpRequest, command: commands.Command, code: str, subject_id: str = "") -> HttpResponse:
    try:
        given = fields(request, command.params)
    except Refusal:
        night = tourney_for(request, code, command.allowed)  # whoever may not make the call is told that instead
        if command.subject:
            lookup.own_row(night, command.subject, subject_id, party_to(night, actor(request)), command.allowed)
        raise
    return answer(commands.run(command.name, actor(request), code, subject_id, given))


def _add_route(command: commands.Command) -> None:
    noun, verb = command.name.split(".")

    def of_tourney(request: HttpRequest, code: str) -> HttpResponse:
        return _run(request, command, lookup.admit(code, actor(request)))

    def of_row(request: HttpRequest, id: str) -> HttpResponse:
        assert command.subject is not None
        return _run(request, command, lookup.code_of(command.subject, id), id)

    key = "{id}" if command.subject else "{code}"
    route(
        "POST",
        f"/{noun}/{key}/{verb}",
        takes=command.params,
        gives=answers.OF_COMMANDS.get(command.name, answers.Done),
        public=Role.ANYONE in command.allowed,
        description=f"{command.decide.__doc__} For {command.allowed.wording}.",
    )(of_row if command.subject else of_tourney)


for _command in commands.COMMANDS.values():
    _add_route(_command)
