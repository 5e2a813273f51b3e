"""Who may do what, written out by hand. A new page, call, socket or command fails here until it is listed."""

import re
from collections import defaultdict

import pytest

from tests.doors.company import SCREENS, calls, pages, routes
from tilts.boards import screens
from tilts.commands import COMMANDS
from tilts.commands.act import Act
from tilts.live import routing

REVOKED = {"old_jouster", "old_herald", "old_giver"}
OWNER = {"host"}
SITE_OWNER = {"other_host"}
HOSTS = {"host", "cohost"}
STAFF = {"host", "cohost", "herald"}
ACCOUNTS = {"host", "cohost", "other_host"}
JOUSTER, JOUSTERS = {"jouster"}, {"jouster", "rival"}
GIVER, GIVERS = {"giver"}, {"giver", "other_giver"}
ANYONE = {"nobody", "foreign_jouster", "foreign_herald", *REVOKED, *GIVERS, *JOUSTERS, *STAFF, *ACCOUNTS}

PAGES = {
    "GET /": ANYONE,
    "GET /rules/": ANYONE,
    "GET /healthz": ANYONE,
    "GET POST /login/": ANYONE,
    "POST /logout/": ANYONE,
    "GET POST /k/<key>/": ANYONE,
    "GET /host/": ACCOUNTS,
    "GET POST /host/new/": ACCOUNTS,
    "GET POST /host/friendly/": ACCOUNTS,
    "GET POST /host/account/": ACCOUNTS,
    "GET POST /host/site/": SITE_OWNER,
    "GET POST /host/site/sharing/": SITE_OWNER,
