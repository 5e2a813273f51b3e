from django.urls import include, path

from tilts.files.downloads import DOWNLOADS
from tilts.files.forum_posts import Markup

from . import (
    claims,
    entrance,
    front,
    hosting,
    judging,
    records,
    returning,
    riding,
    roll,
    rosters,
    running,
    sharing,
    site,
    watching,
)

tourney = [
    path("", watching.crowd, name="crowd"),
    path("hall/", watching.crowd, {"layout": "hall"}, name="hall"),
    path("overlay/", watching.crowd, {"layout": "overlay"}, name="overlay"),
    path("bouts/<slug:bout_id>/", watching.bout, name="bout"),
    path("<slug:screen>/now/", watching.now, name="poll"),
    path("do/", watching.do, name="do"),
    path("join/", riding.join, name="join"),
    path("ride/", riding.ride, name="ride"),
    path("thats-me/", claims.thats_me, name="thats-me"),
    path("profile/", riding.profile, name="profile"),
    path("summons/", riding.summons, name="summons"),
    path("practice/", riding.practice, name="practice"),
    path("favour/", riding.favour, name="favour"),
    path("host/", running.dashboard, name="dashboard"),
    path("desk/", running.desk, name="desk"),
    path("ledger/", running.tokens, name="ledger"),
    path("tokens/<slug:favour_id>/", running.token, name="token"),
    path("settings/", running.settings, name="settings"),
    path("delete/", running.delete, name="delete"),
    path("seeding/", running.seeding, name="seeding"),
    path("knights/<slug:jouster_id>/", running.knight, name="knight"),
    path("champion/", running.champion, name="champion"),
    path("cards/", running.cards, name="cards"),
    path("cards/<slug:jouster_id>.svg", running.card_code, name="card-code"),
    path("staff/", hosting.staff, name="staff"),
    path("roster/", rosters.roster, name="roster"),
    path("judge/", judging.judge, name="judge"),
    path("chronicle/", records.story, name="chronicle"),
    *(
        path(f"chronicle/{markup}/", records.forum_post, {"markup": markup}, name=f"chronicle-{markup}")
        for markup in Markup
    ),
    *(path(name, records.download, {"name": name}, name=name) for name in DOWNLOADS),
    path("bouts/<slug:bout_id>/sheet.jsonl", records.score_sheet, name="score-sheet"),
]

urlpatterns = [
    path("", front.home, name="home"),
    path("rules/", front.rules, name="rules"),
    path("healthz", front.health, name="health"),
    path("login/", entrance.login, name="login"),
    path("logout/", entrance.logout, name="logout"),
    path("k/<str:key>/", entrance.claim, name="private-link"),
    path("host/", hosting.mine, name="tourneys"),
    path("host/new/", hosting.new, name="new-tourney"),
    path("host/friendly/", hosting.friendly, name="friendly"),
    path("host/account/", hosting.account, name="account"),
    path("host/site/", site.this_site, name="this-site"),
    path("host/site/sharing/", sharing.panel, name="sharing"),
    path("host/site/backups/<slug:backup_id>/", site.backup, name="backup"),
    path("host/import/", records.import_archive, name="import-archive"),
    *roll.ROUTES,
    *returning.ROUTES,
    path("t/<slug:code>/", include(tourney)),
]
