"""What every call shares: keys, refusals, and the OpenAPI document."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from django.http import HttpRequest, HttpResponse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.security import HttpBearer
from pydantic import BaseModel, Field
from pydantic.json_schema import JsonSchemaMode, models_json_schema
from pydantic_core import from_json, to_json

from tilts.access import actors
from tilts.access.actors import Actor
from tilts.commands.catalogue import parse
from tilts.models.values import Values, explain
from tilts.refusals import Invalid, Malformed, Refusal, Unidentified

F = TypeVar("F", bound=Callable[..., HttpResponse])
V = TypeVar("V", bound=Values)
_REFUSALS = (400, 401, 403, 404, 409, 413, 422, 429, 503)


class Refused(BaseModel):
    detail: str
    field: str = Field("", description="The input at fault, if there is one.")
    consequences: list[str] = Field([], description="What would follow, when `confirm` is needed.")


_documented: dict[type[BaseModel], JsonSchemaMode] = {Refused: "validation"}


class Api(NinjaAPI):
    def get_openapi_schema(self, **kwargs: Any) -> Any:
        """Calls read their own bodies, with the commands' own types, so those are described only when asked for."""
        schema = super().get_openapi_schema(**kwargs)
        _, found = models_json_schema(list(_documented.items()), ref_template="#/components/schemas/{model}")
        schema["components"]["schemas"].update(found["$defs"])
        return schema


api = Api(title="Tiltyard", version="1", urls_namespace="api", description="Run a jousting tourney from a program.")


class Key(HttpBearer):
    """A host's API key, or the key of a herald, jouster or giver."""

    def authenticate(self, request: HttpRequest, token: str) -> Actor:
        return actors.from_key(token.strip(), request.META.get("REMOTE_ADDR", ""))


def nobody(request: HttpRequest) -> Actor:
    return Actor(address=request.META.get("REMOTE_ADDR", ""))


def actor(request: HttpRequest) -> Actor:
    found: Actor = request.auth  # type: ignore[attr-defined]
    return found


def _content(kind: type[BaseModel] | None) -> dict[str, Any]:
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
    description: str | None = None,
) -> Callable[[F], F]:
    """`takes` and `gives` are a model, or the media type of a file."""

    def content(kind: type[BaseModel] | str | None) -> dict[str, Any]:
        return {kind: {"schema": {}}} if isinstance(kind, str) else _content(kind)

    responses = {status: {"description": "Refused", "content": _content(Refused)} for status in _REFUSALS}
    extra: dict[str, Any] = {"responses": {200: {"description": "Done", "content": content(gives)}, **responses}}
    if takes:
        extra["requestBody"] = {"content": content(takes)}
    if public:
        extra["security"] = [{}, {"Key": []}]
    words = [part for part in path.split("/") if part]
    return api.api_operation(
        [method],
        path,
        auth=[Key(), nobody] if public else Key(),
        operation_id="_".join([method.lower(), *(word.strip("{}").replace("-", "_") for word in words)]),
        summary=" ",
        description=description,
        tags=[words[0]],
        openapi_extra=extra,
    )


def fields(request: HttpRequest) -> dict[str, Any]:
    try:
        body = from_json(request.body.strip() or b"{}", allow_inf_nan=False)
    except ValueError as error:
        raise Malformed(f"The body is not JSON that can be read: {error}.") from None
    if not isinstance(body, dict):
        raise Invalid("The body must be a JSON object.")
    return body


def order(request: HttpRequest, kind: type[V]) -> V:
    return parse(kind, fields(request))


def answer(content: BaseModel | Mapping[str, Any] | bytes, status: int = 200) -> HttpResponse:
    body = content if isinstance(content, bytes) else to_json(content, by_alias=True)
    return HttpResponse(body, status=status, content_type="application/json", headers={"Cache-Control": "no-store"})


def _refuse(request: HttpRequest, error: Any) -> HttpResponse:
    if isinstance(error, AuthenticationError):
        error = Unidentified("This call needs a key: send `Authorization: Bearer KEY`.")
    elif isinstance(error, ValidationError):
        error = explain(error.errors)
    return answer(error.body, error.status)


for _kind in (Refusal, AuthenticationError, ValidationError):
    api.add_exception_handler(_kind, _refuse)
