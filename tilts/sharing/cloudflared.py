"""Finds Cloudflare's program, or fetches it from Cloudflare's latest release and checks it against its digest."""

import hashlib
import platform
import shutil
import sys
import tarfile
from collections.abc import Callable
from http.client import HTTPException
from io import BytesIO
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import urlopen

from django.conf import settings
from pydantic import BaseModel, ValidationError

from tilts.storage.files import replacing

from .programs import Failure

LATEST_RELEASE = "https://api.github.com/repos/cloudflare/cloudflared/releases/latest"
PATIENCE_SECONDS = 20
ASSETS = {
    ("Windows", "amd64"): "cloudflared-windows-amd64.exe",
    ("Windows", "arm64"): "cloudflared-windows-amd64.exe",  # which Windows emulates
    ("Windows", "x86"): "cloudflared-windows-386.exe",
    ("Darwin", "x86_64"): "cloudflared-darwin-amd64.tgz",
    ("Darwin", "arm64"): "cloudflared-darwin-arm64.tgz",
    ("Linux", "x86_64"): "cloudflared-linux-amd64",
    ("Linux", "aarch64"): "cloudflared-linux-arm64",
    ("Linux", "armv7l"): "cloudflared-linux-arm",
}


class Asset(BaseModel):
    name: str
    size: int
    browser_download_url: str
    digest: str | None = None


class Release(BaseModel):
    assets: list[Asset]


def find() -> Path | None:
    if on_path := shutil.which("cloudflared"):
        return Path(on_path)
    return _own_copy() if _own_copy().is_file() else None


def fetch(report: Callable[[str], None]) -> None:
    report("Fetching Cloudflare's program.")
    try:
        asset = _asset()
        content = _download(asset, report)
    except (OSError, HTTPException, ValidationError) as error:
        if isinstance(error, HTTPError):
            error.close()  # it holds the connection
        advice = "Check that this computer is online and try again, or use a lasting link instead."
        raise Failure(f"Cloudflare's program could not be fetched from GitHub. {advice}") from None
    if asset.digest != f"sha256:{hashlib.sha256(content).hexdigest()}":
        advice = "Try again, or use a lasting link instead."
        raise Failure(f"What arrived did not match the digest of Cloudflare's release, and was thrown away. {advice}")
    with replacing(_own_copy()) as draft:
        draft.write_bytes(_unpacked(content) if asset.name.endswith(".tgz") else content)
        draft.chmod(0o700)
    report("Opening the link.")


def _own_copy() -> Path:
    return Path(settings.DATA_DIR) / ("cloudflared.exe" if sys.platform == "win32" else "cloudflared")


def _asset() -> Asset:
    wanted = ASSETS.get((platform.system(), platform.machine().lower()))
    with urlopen(LATEST_RELEASE, timeout=PATIENCE_SECONDS) as answer:
        release = Release.model_validate_json(answer.read())
    for asset in release.assets:
        if asset.name == wanted:
            return asset
    raise Failure("Cloudflare has no program for this kind of computer. Use a lasting link instead.", final=True)


def _download(asset: Asset, report: Callable[[str], None]) -> bytes:
    content = bytearray()
    with urlopen(asset.browser_download_url, timeout=PATIENCE_SECONDS) as answer:
        while len(content) < asset.size and (piece := answer.read1(2**16)):
            content += piece
            report(f"Fetching Cloudflare's program: {len(content) / asset.size:.0%}.")
    return bytes(content)


def _unpacked(archive: bytes) -> bytes:
    with tarfile.open(fileobj=BytesIO(archive)) as opened:
        member = next(each for each in opened if Path(each.name).name == "cloudflared")
        program = opened.extractfile(member)
        assert program is not None
        return program.read()
