from django.urls import include, path

from tilts.api import api

urlpatterns = [path("api/v1/", api.urls), path("", include("tilts.web.urls"))]

handler400 = "tilts.web.errors.bad_request"
handler404 = "tilts.web.errors.not_found"
handler500 = "tilts.web.errors.server_error"
