"""The pages under one tourney's address."""

from django.urls import path

from . import claims

urlpatterns = [
    path("thats-me/", claims.thats_me, name="thats-me"),
]
