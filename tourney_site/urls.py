import importlib
import pkgutil

from django.urls import include, path

import tilts.web
from tilts.api import api

urlpatterns = [
    path("api/v1/", api.urls),
    path("", include("tilts.web.urls")),
]
for _module in pkgutil.iter_modules(tilts.web.__path__):
    _views = importlib.import_module(f"tilts.web.{_module.name}")
    urlpatterns += getattr(_views, "ROUTES", [])

handler400 = "tilts.web.errors.bad_request"
handler404 = "tilts.web.errors.not_found"
handler500 = "tilts.web.errors.server_error"
