"""A Windows of its own in a folder, with the download unzipped to an awkward place."""

import os
import re
import subprocess
import threading
import zipfile
from contextlib import contextmanager
from urllib.parse import urlsplit

from tests.deployment.programs import PATIENCE, eventually, find
from tests.site.processes import Server

AWKWARD = "Jürgen's Spiele (2) [neu] & mehr!"


class Windows:
    def __init__(self, folder):
        self.folder = folder
        self.drive = folder / "prefix/drive_c"
        self.top = self.drive / AWKWARD / "Tiltyard"
        self.browsed = folder / "browsed"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(folder / "prefix"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }
        # Root may write to any folder, and a host may not.
        as_a_user = [find("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        self.wine = [*as_a_user, find("wine")]

    def install(self, download):
        self._set_up("wineboot", "--init")
        self._set_up("winecfg", "-v", "win10")
        self._add_a_browser()
        self._add_what_wine_8_lacks()
        with zipfile.ZipFile(download) as archive:
            archive.extractall(self.top.parent)

    def shut_down(self):
        """Ends this prefix's programs, and no other's."""
        subprocess.run([find("wineserver"), "--kill"], env=self.environment, timeout=PATIENCE)

    def _set_up(self, *command):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}  # Wine's services would hold a pipe open
        subprocess.run([*self.wine, *command], env=self.environment, check=True, timeout=5 * PATIENCE, **quiet)

    def _add_a_browser(self):
        """It only lists the addresses that it is given."""
        self.browsed.touch()
        browser = self.folder / "browser"
        browser.write_text(f'#!/bin/sh\necho "$1" >> "{self.browsed}"\n')
        browser.chmod(0o755)
        self._set_up("reg", "add", r"HKCU\Software\Wine\WineBrowser", "/v", "Browsers", "/d", browser, "/f")

    def _add_what_wine_8_lacks(self):
        library = self.drive / "windows/system32/bcryptprimitives.dll"
        if not library.exists():
            exports = self.folder / "bcryptprimitives.def"
            exports.write_text("LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
            subprocess.run([find("ld"), "-m", "i386pep", "--shared", "-e", "0", "-o", library, exports], check=True)

    def path(self, file):
        return "C:\\" + str(file.relative_to(self.drive)).replace("/", "\\")

    @contextmanager
    def running(self, *command, **variables):
        """Its `said()` is all that it has printed so far."""
        # Pipes, because Python under Wine cannot print to a file.
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = subprocess.Popen([*self.wine, *command], env=self.environment | variables, cwd=self.drive, **streams)
        printed = bytearray()
        process.said = lambda: printed.decode(errors="replace")
        threading.Thread(target=_collect, args=[process.stdout, printed], daemon=True).start()
        try:
            yield process
        finally:
            process.kill()
            process.wait()
            process.stdin.close()
            print(process.said())

    def double_click(self, *options, **variables):
        # From another folder, and quoted as Explorer quotes it: Wine would split the name at its "&".
        launcher = self.path(self.top / "Start Tiltyard.bat")
        return self.running(
            "cmd", "/c", "%LAUNCHER%", "--bind", "127.0.0.1", *options, LAUNCHER=f'"{launcher}"', **variables
        )

    def python(self, *arguments, **variables):
        return self.running(self.path(self.top / "program/python.exe"), "-I", *arguments, **variables)

    def next_in_the_browser(self):
        address = eventually(self.browsed.read_text).strip()
        self.browsed.write_text("")
        return urlsplit(address)


def _collect(pipe, printed):
    with pipe:
        while more := pipe.read1():
            printed.extend(more)


def site_of(process, folder):
    """Waits for it to serve."""
    eventually(lambda: re.search("Ctrl-C|Press any key|Traceback", process.said()))
    site = Server(folder)
    site.port = int(re.search(r"http://127.0.0.1:(\d+)", process.said())[1])
    return site
