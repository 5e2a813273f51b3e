"""The template environment. Jinja renders a bracket several times faster than Django's own engine."""

import re
from functools import lru_cache
from operator import attrgetter
from typing import Any, cast

import segno
from django.contrib.auth.password_validation import get_default_password_validators
from django.template import engines
from django.template.backends.jinja2 import Jinja2
from django.templatetags.static import static
from django_htmx.jinja import htmx_script
from jinja2 import Environment, StrictUndefined
from jinja2.ext import Extension
from markupsafe import Markup

from tilts.access import links
from tilts.boards import seasons
from tilts.boards.games import BOARDS
from tilts.boards.hosting import standing
from tilts.boards.next_action import command
from tilts.boards.regions import INNER
from tilts.files.invitation import for_discord
from tilts.lulls import unhurried
from tilts.models import Phase
from tilts.paths import url
from tilts.refusals import NameTaken
from tilts.rules import arms, draws, games, knights
from tilts.rules.plurals import counted

from . import returning
from .limits import limits
from .visits import way_back


class Unindented(Extension):
    """Indentation would be a third of every frame."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"\n\s+", "\n", source) if name and name.endswith(".html") else source


@lru_cache(maxsize=2048)
def _arms(code: str) -> Markup:
    return Markup(arms.parse(code).svg)


@lru_cache(maxsize=512)
def qr(link: str) -> Markup:
    code = segno.make(link, micro=False, error="m", mask=3)  # searching for the best mask is most of the cost
    return Markup(
        code.svg_inline(omitsize=True, border=3, light="#fff", svgclass="qr", lineclass=None, title="QR code")
    )


def _games_with(house_rule: str) -> str:
    return " ".join(key for key, game in games.GAMES.items() if house_rule in game.rule_names)


def _formats_with(setting: str) -> str:
    return " ".join(key for key, rules in draws.FORMATS.items() if setting in rules.settings)


def _for_forms() -> dict[str, Any]:
    saves = {save: f"{save}+" for save in knights.SAVES}
    saves[knights.PLATE] += " (plate)"
    virtues = {virtue: f"{virtue.capitalize()}: {effect}" for virtue, effect in knights.VIRTUE_EFFECTS.items()}
    return {
        "limits": limits,
        "value_of": lambda options, name: attrgetter(name)(options),
        "games_with": _games_with,
        "formats_with": _formats_with,
        "GAMES_WITH_STATS": [key for key, game in games.GAMES.items() if game.needs_stats],
        "TYPED_GAME_NAMES": {key: game.name for key, game in games.GAMES.items() if game.is_typed},
        "SAVE_CHOICES": saves,
        "VIRTUE_CHOICES": virtues,
        "SHORTEST_PASSWORD": max(getattr(each, "min_length", 0) for each in get_default_password_validators()),
    }


def environment(**options: Any) -> Environment:
    options |= {"undefined": StrictUndefined, "trim_blocks": True, "extensions": [Unindented], "autoescape": True}
    env = Environment(**options)
    env.filters |= {"arms": _arms, "qr": qr, "coat": arms.parse}
    env.tests["name_taken"] = lambda refusal: isinstance(refusal, NameTaken)
    env.globals |= _for_forms()
    env.globals |= {
        "counted": counted,
        "static": static,
        "url": url,
        "GAMES": games.GAMES,
        "BOARDS": BOARDS,
        "FORMATS": draws.FORMATS,
        "htmx_script": htmx_script,
        "command": command,
        "way_back": way_back,
        "badge_of_invitation": links.of_invitation,
        "remembered_knights": returning.offers,
        "has_lapsed_key": returning.has_lapsed_key,
        "standing_of": standing,
        "seasons_of": seasons.choices,
        "invitation_for_discord": for_discord,
        "INNER": INNER,
        "PHASES": dict(Phase.choices),
        "GAME_NAMES": games.GAME_NAMES,
        "FORMAT_NAMES": draws.FORMAT_NAMES,
        "PLOY_EFFECTS": knights.PLOY_EFFECTS,
        "VIRTUE_EFFECTS": knights.VIRTUE_EFFECTS,
        "TINCTURES": arms.TINCTURES,
        "DIVISIONS": arms.DIVISIONS,
        "CHARGES": arms.CHARGES,
    }
    return env


def warm() -> None:
    """Compiles every template, the live regions first, so that no visitor waits for it."""
    env = cast(Jinja2, engines["jinja2"]).env
    for name in unhurried(sorted(env.list_templates(), key=lambda name: not name.startswith("regions/"))):
        env.get_template(name)
