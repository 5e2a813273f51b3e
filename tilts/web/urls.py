from django.urls import include, path

from tilts.exchange.chronicles import Markup
from tilts.exchange.downloads import DOWNLOADS

from . import entrance, front, hosting, judging, records, riding, rosters, running, site, watching

tourney = [
    path("", watching.crowd),
    path("hall/", watching.crowd, {"layout": "hall"}),
    path("overlay/", watching.crowd, {"layout": "overlay"}),
    path("bouts/<slug:bout_id>/", watching.bout),
    path("<slug:screen>/now/", watching.now),
    path("do/", watching.do),
    path("join/", riding.join),
    path("ride/", riding.ride),
    path("profile/", riding.profile),
    path("summons/", riding.summons),
    path("practice/", riding.practice),
    path("favour/", riding.favour),
    path("host/", running.dashboard),
    path("desk/", running.desk),
    path("ledger/", running.tokens),
    path("tokens/<slug:favour_id>/", running.token),
    path("settings/", running.settings),
    path("delete/", running.delete),
    path("seeding/", running.seeding),
    path("knights/<slug:jouster_id>/", running.knight),
    path("champion/", running.champion),
    path("cards/", running.cards),
    path("cards/<slug:jouster_id>.svg", running.card_code),
    path("staff/", hosting.staff),
    path("roster/", rosters.roster),
    path("judge/", judging.judge),
    path("chronicle/", records.story),
    *(path(f"chronicle/{markup}/", records.forum_post, {"markup": markup}) for markup in Markup),
    *(path(name, records.download, {"name": name}) for name in DOWNLOADS),
    path("bouts/<slug:bout_id>/sheet.jsonl", records.score_sheet),
]

urlpatterns = [
    path("", front.home),
    path("rules/", front.rules),
    path("healthz", front.health),
    path("login/", entrance.login),
    path("logout/", entrance.logout),
    path("k/<str:key>/", entrance.claim),
    path("host/", hosting.mine),
    path("host/new/", hosting.new),
    path("host/friendly/", hosting.friendly),
    path("host/account/", hosting.account),
    path("host/site/", site.this_site),
    path("host/site/backups/<slug:backup_id>/", site.backup),
    path("host/honour/", records.roll_of_honour),
    path("host/import/", records.import_archive),
    path("t/<slug:code>/", include(tourney)),
]
