"""One HTML file with the whole chronicle and every replay. It is made of the site's own templates and files."""

import re
import threading
from base64 import b64encode
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.template.loader import render_to_string

from tilts.boards import bout_log, brackets, cards, chronicle, play_by_play
from tilts.lulls import unhurried
from tilts.models import Bout, By
from tilts.models.night import Night

from . import pictures

PAGE_SHEETS = ("base.css", "pages.css")
REPLAY_SHEETS = ("lists.css", "replay.css", "scene.css")
_SITE_LINK = re.compile(r' href="/[^"]*"')
_MODULE_IMPORT = re.compile(r'\b(from|import) "\./([\w.-]+)"')

_one_at_a_time = threading.Lock()
_latest: dict[tuple[str, int], bytes] = {}  # only one is kept, since it may run to megabytes


def _static(folder: str, name: str) -> str:
    return str((settings.ASSETS / "static" / folder / name).read_text(encoding="utf-8"))


def _styles(*names: str) -> str:
    return "\n".join(_static("css", name) for name in names)


def _data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{b64encode(content).decode()}"


def _import_map(*wanted: str) -> dict[str, Any]:
    """A page opened from a disk may not load modules beside it, so each is known by a bare name and held in a URL."""
    modules: dict[str, str] = {}
    waiting = list(wanted)
    while waiting:
        name = waiting.pop()
        if name not in modules:
            source = _static("js", name)
            waiting += [imported for _, imported in _MODULE_IMPORT.findall(source)]
            modules[name] = _data_url("text/javascript", _MODULE_IMPORT.sub(r'\1 "\2"', source).encode())
    return {"imports": modules}


def _replay(night: Night, bout: Bout) -> str:
    context: dict[str, object] = {
        "about": {"game": night.game_of(bout)},
        "slot": brackets.slot(night, bout),
        "score": cards.score(night, bout),
        "plays": play_by_play.replay(night, bout),
        "victory": play_by_play.victory(night, bout),
    }
    if bout.by in (By.RULING, By.FORFEIT):
        context["ruling"] = bout_log.ruling(bout, bout_log.lines(night, bout))
    return _SITE_LINK.sub("", render_to_string("parts/replay.html", context))


def _replays(night: Night, story: chronicle.Chronicle) -> Iterator[tuple[int, str]]:
    played = {tale.number for chapter in story.chapters for tale in chapter.tales if tale.passages}
    return ((bout.number, _replay(night, bout)) for bout in unhurried(night.bouts.values()) if bout.number in played)


def _render(night: Night) -> bytes:
    story = chronicle.chronicle(night)
    context = {
        "chronicle": story,
        "replays": _replays(night, story),
        "picture": _data_url("image/png", pictures.draw(night)) if night.tourney.is_drawn else "",
        "page_styles": _styles(*PAGE_SHEETS),
        "chronicle_styles": _styles("records.css"),
        "replay_styles": _styles(*REPLAY_SHEETS),
        "import_map": _import_map("keepsake.js", "replay.js"),
    }
    return render_to_string("records/keepsake.html", context).encode()


def written(night: Night) -> bytes:
    wanted = night.code, night.tourney.version
    with _one_at_a_time:
        if wanted not in _latest:
            _latest.clear()
            _latest[wanted] = _render(night)
        return _latest[wanted]
