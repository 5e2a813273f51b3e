"""Coats of arms: which are lawful, how they are blazoned, and how they are drawn from the page's sprite.

The rule of tincture is that no metal lies on a metal and no colour on a colour. So the parts of a parted field are
of one kind and the charge across them is of the other, while an edging lies on the field just as the charge does.
"""

import hashlib
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from tilts.refusals import Invalid

_TINCTURES = {  # label, paint
    "or": ("Gold", "#ecbb3d"),
    "argent": ("Silver", "#f7f3e8"),
    "gules": ("Red", "#b8242a"),
    "azure": ("Blue", "#2456a6"),
    "vert": ("Green", "#22753f"),
    "purpure": ("Purple", "#74348a"),
    "sable": ("Black", "#322e35"),
}
_PARTINGS = {  # label, blazon
    "pale": ("Side by side", "Per pale"),
    "fess": ("Top and bottom", "Per fess"),
    "bend": ("Diagonal", "Per bend"),
    "chevron": ("Peak", "Per chevron"),
    "quarterly": ("Quarters", "Quarterly"),
    "saltire": ("Crosswise", "Per saltire"),
    "gyronny": ("Wedges", "Gyronny"),
}
_EDGINGS = {
    "chief": ("Battlements", "a chief embattled"),
    "bordure": ("Border", "a bordure"),
    "base": ("Waves", "a base wavy"),
}
_CHARGES = {
    "lion": ("Lion", "a lion rampant"),
    "eagle": ("Eagle", "an eagle displayed"),
    "stag": ("Stag", "a stag’s head caboshed"),
    "unicorn": ("Unicorn", "a unicorn’s head erased"),
    "martlet": ("Swallow", "a martlet"),
    "fleur": ("Lily", "a fleur-de-lis"),
    "rose": ("Rose", "a rose"),
    "trefoil": ("Clover", "a trefoil slipped"),
    "tower": ("Tower", "a tower"),
    "crown": ("Crown", "a crown"),
    "swords": ("Swords", "two swords in saltire"),
    "key": ("Key", "a key"),
    "anchor": ("Anchor", "an anchor"),
    "escallop": ("Shell", "an escallop"),
    "sun": ("Sun", "a sun"),
    "crescent": ("Moon", "a crescent"),
    "mullet": ("Star", "a mullet"),
    "cross": ("Cross", "a cross moline"),
}
PLAIN = "plain"
METALS = ("or", "argent")
TINCTURES = {key: label for key, (label, _) in _TINCTURES.items()}
DIVISIONS = {PLAIN: "Plain"} | {key: label for key, (label, _) in (_PARTINGS | _EDGINGS).items()}
CHARGES = {key: label for key, (label, _) in _CHARGES.items()}
_CHOICES = {"field": TINCTURES, "division": DIVISIONS, "second": TINCTURES, "charge": CHARGES, "colour": TINCTURES}


class Arms(NamedTuple):
    field: str
    division: str
    second: str  # the division's other tincture
    charge: str
    colour: str  # the charge's tincture

    @property
    def code(self) -> str:
        return "-".join(self)

    @property
    def blazon(self) -> str:
        field, second, colour = self.field.title(), self.second.title(), self.colour.title()
        charge = _CHARGES[self.charge][1]
        if self.division in _PARTINGS:
            return f"{_PARTINGS[self.division][1]} {field} and {second}, {charge} {colour}"
        if self.division == PLAIN:
            return f"{field}, {charge} {colour}"
        edging = _EDGINGS[self.division][1]
        if second == colour:
            return f"{field}, {charge} and {edging} {colour}"
        return f"{field}, {charge} {colour}, {edging} {second}"

    @property
    def svg(self) -> str:
        """Decorative, since the knight's name is always beside it. Scripts rely on the order of the layers."""
        return _draw(self)


@lru_cache(maxsize=4096)
def _draw(arms: Arms) -> str:
    field, second, colour = (_TINCTURES[key][1] for key in (arms.field, arms.second, arms.colour))
    room = ' class="edged"' if arms.division in _EDGINGS else ""
    return (
        f'<svg class="arms" viewBox="0 0 104 120" aria-hidden="true"><use href="#a-field" fill="{field}"/>'
        f'<use href="#d-{arms.division}" fill="{second}"/><use href="#c-{arms.charge}" fill="{colour}"{room}/>'
        '<use href="#a-rim"/></svg>'
    )


@lru_cache(maxsize=4096)
def parse(code: str) -> Arms:
    keys = code.split("-")
    if len(keys) != len(Arms._fields):
        raise Invalid("Arms are five words joined by hyphens, such as azure-chief-or-lion-argent.", field="arms")
    return lawful(Arms(*keys))


def lawful(arms: Arms) -> Arms:
    """The arms, if a herald would allow them. A plain field has no second tincture, so it repeats the first."""
    if arms.division == PLAIN:
        arms = arms._replace(second=arms.field)
    for part, key in arms._asdict().items():
        if key not in _CHOICES[part]:
            raise Invalid(f"The {part} must be one of: {', '.join(_CHOICES[part])}.", field=part)
    field = TINCTURES[arms.field].lower()
    if arms.second not in (seconds := _seconds(arms.field, arms.division)):
        raise Invalid(
            f"With this division, a {field} field takes {_either(seconds)} as its second tincture.", field="second"
        )
    if arms.colour not in (colours := _showing_on(arms.field)):
        raise Invalid(f"To show on a {field} field, the charge must be {_either(colours)}.", field="colour")
    return arms


def generate(name: str, taken: Collection[str] = ()) -> Arms:
    """The name's own arms, or the next free ones. Only when every coat is taken is one borne twice."""
    roll = _roll_of_arms()
    start = int.from_bytes(hashlib.sha256(name.encode()).digest()) % len(roll)
    coats = (roll[(start + step) % len(roll)] for step in range(len(roll)))
    return next((arms for arms in coats if arms.code not in taken), roll[start])


@cache
def _roll_of_arms() -> tuple[Arms, ...]:
    """Every coat that we grant, shuffled so that neighbours look nothing alike."""
    coats = (
        Arms(field, division, second, charge, colour)
        for field in TINCTURES
        for division in DIVISIONS
        for second in _seconds(field, division)
        for charge in CHARGES
        for colour in _showing_on(field)
        if not _is_murky({field, second})
    )
    return tuple(sorted(coats, key=lambda arms: hashlib.sha256(arms.code.encode()).digest()))


def _is_murky(pair: set[str]) -> bool:
    """Lawful, but hard to tell apart from across a hall."""
    return len(pair) == 2 and "purpure" in pair and not pair & {*METALS, "sable"}


def _showing_on(field: str) -> list[str]:
    return [key for key in TINCTURES if (key in METALS) != (field in METALS)]


def _seconds(field: str, division: str) -> list[str]:
    if division in _PARTINGS:
        return [key for key in TINCTURES if key != field and key not in _showing_on(field)]
    return _showing_on(field) if division in _EDGINGS else [field]


def _either(keys: list[str]) -> str:
    *others, last = (TINCTURES[key].lower() for key in keys)
    return f"{', '.join(others)} or {last}" if others else last
