"""The sockets' addresses."""

from channels.routing import URLRouter
from django.urls import re_path

from tilts.boards.screens import SCREENS

from .consumers import PrivateConsumer, crowd, nowhere

_PRIVATE = "|".join(name for name in SCREENS if name != "crowd")
urlpatterns = [
    re_path(r"^ws/t/(?P<code>[^/]+)/$", crowd, name="socket"),  # type: ignore[arg-type]
    # Under the tourney's own path, which is where its cookies are sent.
    re_path(rf"^t/(?P<code>[^/]+)/(?P<screen>{_PRIVATE})/socket/$", PrivateConsumer.as_asgi(), name="socket"),
    re_path("", nowhere),  # type: ignore[arg-type]
]
application = URLRouter(urlpatterns)
