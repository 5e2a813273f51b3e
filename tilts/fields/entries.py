"""A knight's entry, as much of it as each person may give."""

from typing import Literal

from pydantic import Field

from tilts.rules.knights import ENTRY_LIMIT, PLATE, Virtue

from .values import Flag, Id, Name, Notes, Save, Sentence, Stat, Title, Values, Words


class Bearing(Values):
    title: Title = ""
    house: Words = Field("", description="It also tells true namesakes apart.")
    dedication: Sentence = ""
    short_name: Title = Field("", description="What the herald calls them once introduced; guessed if empty.")
    pronouns: Literal["they", "she", "he"] = "they"
    entrance: Sentence = Field("", description="How they enter the parade, as the herald is to tell it.")
    salute: Sentence = Field("", description="What they say when called to the lists.")
    victory: Sentence = Field("", description="What they say on winning.")
    defeat: Sentence = Field("", description="What they say on losing.")
    arms: Words = Field("", description="field-division-second-charge-colour; generated from the name if empty.")


class SignUp(Bearing):
    name: Name
    body: Stat | None = Field(None, description="Needed for the tilt.")
    handling: Stat | None = Field(None, description="Needed for the tilt: the bare stat, without focus.")


class Profile(SignUp):
    name: Name = ""


class Entry(SignUp):
    armour_save: Save = PLATE
    virtue: Virtue | None = None
    notes: Notes = ""
    phoneless: Flag = Field(False, description="The herald enters their ploys, and no clock runs against them.")
    computer: Flag = False
    staff: Literal["me", "herald"] | None = Field(None, description="Who rides as this knight, if they are staff.")


class Enrolment(Entry):
    name: Name = Field("", description="Needed unless `knight` is given.")
    knight: Id = Field("", description="A lasting knight's id. Whatever else is given is changed for them.")


class NewEntry(Enrolment):
    late: Flag = Field(False, description="Needed after the draw, when the entry joins the reserves.")


class Amendment(Entry):
    name: Name = ""


class Entries(Values):
    entries: list[Enrolment] = Field(max_length=ENTRY_LIMIT)
    late: Flag = Field(False, description="Needed after the draw, when they join the reserves.")
