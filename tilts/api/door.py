"""What every call shares: keys, refusals, and the OpenAPI document."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice
from typing import Any, TypeVar

import pydantic
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer
from pydantic import BaseModel
from pydantic.json_schema import JsonSchemaMode, models_json_schema
from pydantic_core import from_json, to_json

from tilts.access import actors, lookup
from tilts.access.actors import Actor, Role, party_to
from tilts.commands.catalogue import parse
from tilts.fields.values import Values, explain
from tilts.files.text import MEGABYTE, check_size
from tilts.models.night import Night
from tilts.refusals import Invalid, Malformed, Refusal, TooLarge, Unidentified

from .answers import Refused

F = TypeVar("F", bound=Callable[..., HttpResponseBase])
V = TypeVar("V", bound=Values)
JSON_LIMIT = MEGABYTE
MOST_VALUES = 10_000
_REFUSALS = {
    400: "The body is not JSON",
    401: "No key, or one that is unknown or revoked",
    403: "Not allowed with this key",
    404: "No such thing",
    409: "Stale, against the rules, or in need of `confirm`",
    413: "Too large",
    422: "A value is missing, unknown or out of range",
    429: "Too often",
    503: "The database cannot be written to just now",
}
_INTRODUCTION = """Run a jousting tourney from a program.

A host's key comes from `tiltyard addhost` or the Account page. The keys of jousters, heralds and givers are in the
answers that create them. Success is 200. A refusal changes nothing, and says why in `detail`."""

_documented: dict[type[BaseModel], JsonSchemaMode] = {}


class Api(NinjaAPI):
    _schema: Any = None

    def get_openapi_schema(self, **kwargs: Any) -> Any:
        self._schema = self._schema or self._describe(**kwargs)
        return self._schema

    def _describe(self, **kwargs: Any) -> Any:
        """Calls read their own bodies, with the commands' own types, so those are described only when asked for."""
        schema = super().get_openapi_schema(**kwargs)
        _, found = models_json_schema(list(_documented.items()), ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"].update(found["$defs"])
        schema["paths"] = dict(sorted(schema["paths"].items()))
        schema["tags"] = [{"name": name} for name in ("tourneys", "bouts", "jousters", "favours")]  # shown first
        return schema


api = Api(title="Tiltyard", version="1", urls_namespace="api", description=_INTRODUCTION)


class Key(HttpBearer):
    """A host's API key, or the key of a herald, jouster or giver."""

    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        return actors.from_key(token.strip(), request.META.get("REMOTE_ADDR", ""))


def _anonymous(request: HttpRequest) -> Actor:
    return Actor(address=request.META.get("REMOTE_ADDR", ""))


def actor(request: HttpRequest) -> Actor:
    found: Actor = request.auth  # type: ignore[attr-defined]
    return found


def tourney_for(request: HttpRequest, code: str, allowed: Role = Role.ANYONE) -> Night:
    night = lookup.find(code, actor(request))
    party_to(night, actor(request)).require(allowed)
    return night


def _content(kind: type[BaseModel] | str | None) -> dict[str, Any]:
    if isinstance(kind, str):
        return {kind: {"schema": {} if kind.endswith("json") else {"type": "string", "format": "binary"}}}
    if kind is None:
        return {"application/json": {"schema": {"type": "object"}}}
    _documented[kind] = "validation"
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}}}


def route(
    method: str,
    path: str,
    *,
    takes: type[BaseModel] | str | None = None,
    gives: type[BaseModel] | str | None = None,
    public: bool = False,
    description: str = "",
) -> Callable[[F], F]:
    """`takes` and `gives` are a model, or the media type of a file. The usual description is the view's docstring."""
    responses = {status: {"description": why, "content": _content(Refused)} for status, why in _REFUSALS.items()}
    extra: dict[str, Any] = {"responses": {200: {"description": "Done", "content": _content(gives)}, **responses}}
    if takes:
        needed = isinstance(takes, str) or any(field.is_required() for field in takes.model_fields.values())
        extra["requestBody"] = {"content": _content(takes), "required": needed}
    if public:
        extra["security"] = [{}, {"Key": []}]
    words = [part for part in path.split("/") if part]

    def declare(view: F) -> F:
        text = " ".join((description or view.__doc__ or "").split())
        return api.api_operation(
            [method],
            path,
            auth=[Key(), _anonymous] if public else Key(),
            operation_id="_".join([method.lower(), *(word.strip("{}").replace("-", "_") for word in words)]),
            summary=text.partition(". ")[0].rstrip(".").replace("`", ""),
            description=text,
            tags=[words[0]],
            openapi_extra=extra,
        )(view)

    return declare


def _nested_values(whole: object) -> Iterator[object]:
    parts = list(whole.values()) if isinstance(whole, dict) else whole
    if isinstance(parts, list):
        for part in parts:
            yield part
            yield from _nested_values(part)


def fields(request: HttpRequest, kind: type[Values] | None, limit: int = JSON_LIMIT) -> dict[str, Any]:
    """No body is an empty one. A command takes "4" for 4, since forms send nothing else, but JSON must say 4."""
    check_size(request.body, limit, "body")
    text = request.body.strip() or b"{}"
    try:
        body = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"The body is not JSON that can be read: {error}.") from None
    if not isinstance(body, dict):
        raise Invalid("The body must be a JSON object.")
    if sum(1 for _ in islice(_nested_values(body), MOST_VALUES + 1)) > MOST_VALUES:
        raise TooLarge(f"The body has more than {MOST_VALUES:,} values.")  # each could cost a kilobyte of complaint
    try:
        if kind:
            kind.model_validate_json(text, strict=True)
    except pydantic.ValidationError as error:
        raise explain(error.errors(include_url=False, include_input=False)) from None
    return body


def parse_body(request: HttpRequest, kind: type[V], limit: int = JSON_LIMIT) -> V:
    return parse(kind, fields(request, kind, limit))


def answer(content: BaseModel | Mapping[str, Any] | bytes, status: int = 200) -> HttpResponse:
    body = content if isinstance(content, bytes) else to_json(content, by_alias=True)
    return HttpResponse(body, status=status, content_type="application/json", headers={"Cache-Control": "no-store"})


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, AuthenticationError):
        error = Unidentified("This call needs a key: send `Authorization: Bearer KEY`.")
    elif isinstance(error, ValidationError):
        error = explain(error.errors)
    response = answer(error.body, error.status)
    if isinstance(error, Unidentified):
        response["WWW-Authenticate"] = "Bearer"
    return response


for _kind in (Refusal, AuthenticationError, ValidationError):
    api.add_exception_handler(_kind, _refuse)
