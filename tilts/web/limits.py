"""A form's controls take their kind and their limits from the model that the form posts to."""

from functools import cache
from typing import Any, NamedTuple

from tilts.commands import COMMANDS, hosts, tourneys
from tilts.fields.values import Values
from tilts.files.judging import PastedLog

# Any other form gives a command, and goes by that command's name.
_FORMS: dict[str, type[Values]] = {
    "account": hosts.Account,
    "api-key": hosts.KeyLabel,
    "friendly": tourneys.Friendly,
    "judge": PastedLog,
}


class Limits(NamedTuple):
    kind: str  # "boolean", "integer" or "string"
    attributes: dict[str, Any]  # of its <input>


@cache
def _schema(form: str) -> dict[str, Any]:
    model = _FORMS.get(form) or COMMANDS[form].params
    assert model is not None, f"{form} takes no fields"
    return model.model_json_schema()


@cache
def limits(form: str, name: str) -> Limits:
    """As in `limits("tourneys.settings", "rules.passes")`. A field that the model lacks is a KeyError."""
    schema = _schema(form)
    field = schema
    for part in name.split("."):
        kinds = field["properties"][part].get("anyOf") or [field["properties"][part]]
        field = kinds[0]
        if "$ref" in field:
            field = schema["$defs"][field["$ref"].rpartition("/")[2]]
    if field["type"] == "integer":
        attributes = {
            "type": "number",
            "inputmode": "numeric",
            "min": field.get("minimum"),
            "max": field.get("maximum"),
        }
        is_needed = {"type": "null"} not in kinds
    else:
        attributes = {"maxlength": field.get("maxLength")}
        is_needed = "minLength" in field
    if is_needed:
        attributes["required"] = ""
    return Limits(field["type"], attributes)
