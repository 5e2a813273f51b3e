"""What a form said, in the shape that a command takes."""

from typing import Any, TypeVar, get_origin

from django.conf import settings
from django.http import HttpRequest, QueryDict

from tilts.access import actors
from tilts.access.keys import Holder
from tilts.commands.catalogue import parse
from tilts.fields.values import Values
from tilts.refusals import Invalid, TooLarge
from tilts.rules.arms import Arms

V = TypeVar("V", bound=Values)
STRANGERS_FORM = 64 * 1024
_NOT_FIELDS = {"csrfmiddlewaretoken", "do", "next", "id", "once", "guess"}
_WAS = "was."


def oversized(request: HttpRequest) -> TooLarge | None:
    """Asked before the CSRF check, which decodes the whole form, at many times its size, whoever sent it."""
    if len(request.body) <= STRANGERS_FORM:
        return None
    actor = actors.from_browser(request.user, request.COOKIES, "")
    if actor.host_id is None and not any(badge.holder is Holder.HERALD for badge in actor.badges):
        return TooLarge(f"Only a host who is logged in, or a herald, can send over {STRANGERS_FORM // 1024} KB.")
    if request.content_type != "multipart/form-data" and len(request.body) > settings.BODY_LIMIT:
        return TooLarge("That much can be sent only as a file.")
    return None


def form_fields(kind: type[Values] | None, *forms: QueryDict) -> dict[str, Any]:
    """Where two forms have the same field, the later one wins."""
    posted = {name: values for form in forms for name, values in form.lists() if name not in _NOT_FIELDS}
    said = {name: values for name, values in posted.items() if not name.startswith(_WAS)}
    return _shaped(kind, said) if kind else {}


def posted_params(request: HttpRequest, kind: type[V]) -> V:
    return parse(kind, form_fields(kind, request.POST))


def uploaded(request: HttpRequest, what: str) -> bytes:
    upload = request.FILES.get("file")
    if not upload:
        raise Invalid(f"Choose {what} to import.", field="file")
    content: bytes = upload.read()
    return content


def changed_fields(kind: type[Values], fields: dict[str, Any], form: QueryDict) -> dict[str, Any]:
    """Leaves out what this person did not touch, which somebody else may have changed since the form was served."""
    served = {name.removeprefix(_WAS): values for name, values in form.lists() if name.startswith(_WAS)}
    required = {name: value for name, value in fields.items() if _is_required(kind, name)}
    return _differences(fields, _shaped(kind, served)) | required


def _is_required(kind: type[Values], name: str) -> bool:
    return name in kind.model_fields and kind.model_fields[name].is_required()


def _differences(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    changed = {}
    for name, value in now.items():
        if isinstance(value, dict) and isinstance(before.get(name), dict):
            if inner := _differences(value, before[name]):
                changed[name] = inner
        elif name not in before or before[name] != value:
            changed[name] = value
    return changed


def _shaped(kind: type[Values], posted: dict[str, list[str]]) -> dict[str, Any]:
    """`rules.passes` is a field of `rules`. A name that `kind` lacks is kept, for the command to refuse."""
    fields: dict[str, Any] = {}
    for name, field in kind.model_fields.items():
        wanted = field.annotation
        if name in posted:
            fields[name] = _value(wanted, posted.pop(name))
        elif inner := [key for key in posted if key.startswith(f"{name}.")]:
            if isinstance(wanted, type) and issubclass(wanted, Values):
                fields[name] = _shaped(wanted, {key.partition(".")[2]: posted.pop(key) for key in inner})
        elif name == "arms" and "division" in posted:
            fields[name] = _picked_arms(posted)
    return fields | {name: values[-1] for name, values in posted.items()}


def _value(wanted: object, values: list[str]) -> object:
    """A ticked box follows its hidden "false", so the last value counts. A blank is nothing unless text is wanted."""
    if get_origin(wanted) is list:
        return values
    if wanted is str:
        return values[-1]
    return values[-1] or None


def _picked_arms(posted: dict[str, list[str]]) -> str:
    """The picker leaves out a tincture that the arms have no use for."""
    parts = {part: posted.pop(part)[-1] for part in Arms._fields if part in posted}
    if parts["division"] == "plain":
        parts.pop("second", None)
    return "-".join(parts.get(part) or parts.get("field") or "or" for part in Arms._fields)
