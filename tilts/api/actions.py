"""A call for every command."""

from django.http import HttpRequest, HttpResponse

from tilts import commands
from tilts.access import lookup
from tilts.access.actors import Role

from .door import actor, answer, fields, route


def _offer(command: commands.Command) -> None:
    noun, verb = command.name.split(".")

    def of_tourney(request: HttpRequest, code: str) -> HttpResponse:
        code = lookup.admit(code, actor(request).address)
        return answer(commands.run(command.name, actor(request), code, fields=fields(request)))

    def of_row(request: HttpRequest, id: str) -> HttpResponse:
        assert command.subject is not None
        code = lookup.code_of(command.subject, id)
        return answer(commands.run(command.name, actor(request), code, id, fields(request)))

    path, view = (f"/{noun}/{{id}}/{verb}", of_row) if command.subject else (f"/{noun}/{{code}}/{verb}", of_tourney)
    description = f"{command.decide.__doc__}\n\nFor {command.allowed.wording}."
    route("POST", path, takes=command.order, public=Role.ANYONE in command.allowed, description=description)(view)


for _command in commands.COMMANDS.values():
    _offer(_command)
