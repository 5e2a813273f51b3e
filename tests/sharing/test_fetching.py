"""Fetching cloudflared, from a release on loopback."""

import hashlib
import io
import json
import platform
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from tests.doors.callers import Browser
from tilts.sharing import cloudflared


@pytest.fixture
def release(tunnels, monkeypatch):
    program = tunnels.program.read_bytes()
    tunnels.program.unlink()
    release = SimpleNamespace(content=program, name="cloudflared-linux-amd64", fault="", asked=[])
    over = threading.Event()

    class GitHub(BaseHTTPRequestHandler):
        def do_GET(self):
            release.asked.append(self.path)
            if release.fault == "hangs":
                over.wait(60)
                return
            self.send_response(403 if release.fault == "refuses" else 200)
            self.end_headers()
            self.wfile.write(self.listing() if self.path == "/latest" else self.file())

        def listing(self):
            digest = None if release.fault == "no digest" else f"sha256:{hashlib.sha256(release.content).hexdigest()}"
            asset = {"name": release.name, "size": len(release.content), "browser_download_url": f"{base}/file"}
            return json.dumps({"assets": [asset | {"digest": digest}]}).encode()

        def file(self):
            spoilt = {"cut short": release.content[:-9], "altered": release.content.replace(b"name-", b"evil-")}
            return spoilt.get(release.fault, release.content)

    with ThreadingHTTPServer(("127.0.0.1", 0), GitHub) as server:
        base = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(cloudflared, "LATEST_RELEASE", f"{base}/latest")
        monkeypatch.setattr(platform, "system", lambda: "Linux")
        monkeypatch.setattr(platform, "machine", lambda: "x86_64")
        threading.Thread(target=server.serve_forever, args=[0.02]).start()
        yield release
        over.set()
        server.shutdown()


def test_it_is_fetched_only_after_asking_and_only_once(host, release, announced, becomes):
    host.post("/sharing", by="cloudflare")
    assert "cloudflared" in becomes("failed")["detail"]
    browser = Browser.of_host(host)
    assert browser.send("/host/site/sharing/", {"by": "cloudflare"}).status_code == 409
    assert release.asked == []
    browser.send("/host/site/sharing/", {"by": "cloudflare", "confirm": "true"})
    becomes("open")
    browser.send("/host/site/sharing/", {"by": "", "confirm": "true"})
    becomes("off")
    browser.send("/host/site/sharing/", {"by": "cloudflare"})
    becomes("open")
    assert release.asked == ["/latest", "/file"]


def test_a_macs_comes_in_an_archive_and_progress_is_told(release, monkeypatch):
    program = release.content
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as packed:
        member = tarfile.TarInfo("cloudflared")
        member.size = len(program)
        packed.addfile(member, io.BytesIO(program))
    release.content = archive.getvalue()
    release.name = "cloudflared-darwin-amd64.tgz"
    monkeypatch.setattr(platform, "system", lambda: "Darwin")
    told = []
    cloudflared.fetch(told.append)
    assert cloudflared.find().read_bytes() == program
    assert "Fetching Cloudflare's program: 100%." in told


@pytest.mark.parametrize("fault", ["refuses", "hangs", "cut short", "altered", "no digest"])
def test_nothing_unchecked_is_kept_or_run(host, release, tunnels, announced, becomes, settings, monkeypatch, fault):
    release.fault = fault
    if fault == "hangs":
        monkeypatch.setattr(cloudflared, "PATIENCE_SECONDS", 0.2)
    host.post("/sharing", by="cloudflare", confirm=True)
    assert ("GitHub" if fault in ("refuses", "hangs") else "digest") in becomes("failed")["detail"]
    assert list(settings.DATA_DIR.iterdir()) == tunnels.runs() == []
