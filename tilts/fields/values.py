"""The values that people type in, each with its limits, and the sentence that explains a bad one."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, WrapValidator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from tilts.refusals import Invalid
from tilts.rules.knights import PASSES, SAVES, STATS
from tilts.rules.names import NAME_LENGTH, tidy
from tilts.rules.typed import TARGETS

from .limits import NOTES_LENGTH, SENTENCE_LENGTH, TITLE_LENGTH

STORY_LENGTH = 1500


class Values(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Between:
    """Annotates a whole number, so that every wrong value gets the one sentence that names the range."""

    def __init__(self, least: int, most: int) -> None:
        self.least = least
        self.most = most

    # pydantic unpacks any annotation that carries this mark.
    __is_annotated_types_grouped_metadata__ = True

    def __iter__(self) -> Any:
        yield from Field(ge=self.least, le=self.most).metadata
        yield WrapValidator(self._check)

    def _check(self, value: object, handler: ValidatorFunctionWrapHandler) -> Any:
        try:
            return handler(None if isinstance(value, bool) else value)
        except ValidationError:
            raise ValueError(f"must be a whole number from {self.least:,} to {self.most:,}") from None


def _yes_or_no(value: object, handler: ValidatorFunctionWrapHandler) -> Any:
    if not isinstance(value, bool) and value not in ("true", "false"):
        raise ValueError("must be true or false")
    return handler(value)


def _filled(text: str) -> str:
    if not text:
        raise ValueError("is needed")
    return text


def _at_most(most: int, tidied: str) -> str:
    """Tidying can lengthen a text, and what is stored must pass this check again when it is read back."""
    if len(tidied) > most:
        raise ValueError(f"can have at most {most:,} characters")
    return tidied


def line_of(most: int) -> AfterValidator:
    return AfterValidator(lambda text: _at_most(most, tidy(text)))


def _paragraphs(text: str) -> str:
    """Each line is tidied as any other, and they stay apart."""
    tidied = "\n".join(tidy(line.replace("\t", " ")) for line in text.splitlines()).strip()
    return _at_most(STORY_LENGTH, tidied)


Flag = Annotated[bool, WrapValidator(_yes_or_no)]
Words = Annotated[str, Field(max_length=NAME_LENGTH), line_of(NAME_LENGTH)]
Name = Annotated[Words, AfterValidator(_filled), Field(json_schema_extra={"minLength": 1})]
Title = Annotated[str, Field(max_length=TITLE_LENGTH), line_of(TITLE_LENGTH)]
Sentence = Annotated[str, Field(max_length=SENTENCE_LENGTH), line_of(SENTENCE_LENGTH)]
Notes = Annotated[str, Field(max_length=NOTES_LENGTH), line_of(NOTES_LENGTH)]
Story = Annotated[str, Field(max_length=STORY_LENGTH), AfterValidator(_paragraphs)]
Id = Annotated[str, Field(max_length=32, pattern=r"^[A-Za-z0-9]*$")]
Stat = Annotated[int, Between(STATS[0], STATS[-1])]
Save = Annotated[int, Between(SAVES[0], SAVES[-1])]
Passes = Annotated[int, Between(PASSES[0], PASSES[-1])]
Points = Annotated[int, Between(TARGETS[0], TARGETS[-1])]
Count = Annotated[int, Between(0, 1_000_000)]


def explain(errors: Sequence[Mapping[str, Any]]) -> Invalid:
    """The first of pydantic's complaints as a sentence."""
    error = errors[0]
    path = [part for part in error["loc"] if isinstance(part, str) and "[" not in part]
    name = path[-1][:40] if path else "request"
    label = name.replace("_", " ").capitalize()
    detail = error.get("ctx", {})
    if error["type"] == "missing":
        message = f"{label} is needed."
    elif error["type"] == "extra_forbidden":
        message = f"There is no {'rule' if 'rules' in path[:-1] else 'field'} called {name!r}."
    elif error["type"] in ("enum", "literal_error"):
        message = f"{label} must be {detail['expected']}."
    elif error["type"] == "string_too_long":
        message = f"{label} can have at most {detail['max_length']} characters."
    elif error["type"] == "value_error" and str(detail["error"])[0].islower():
        message = f"{label} {detail['error']}."
    else:
        message = f"{label}: {error['msg'].removeprefix('Value error, ').rstrip('.')}."
    return Invalid(message, field=".".join(path))
