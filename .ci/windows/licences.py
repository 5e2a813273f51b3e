"""licences.py CONDA_PREFIX SITE_PACKAGES: prints the licence of everything that the download carries."""

import json
import re
import sys
from importlib.metadata import distributions
from pathlib import Path

LEFT_OUT = {"packaging", "pip", "setuptools", "tk", "ucrt", "wheel"}  # these come with Python, and are removed
LICENCE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)


def print_entry(name: str, version: str, terms: str, files: list[Path]) -> None:
    print(f"{'=' * 78}\n{name} {version}\n{terms}\n")
    for file in sorted(files):
        if file.is_file() and file.suffix.lower() not in (".docx", ".rtf", ".py"):
            print(file.read_text(encoding="utf-8", errors="replace"))


def main(conda: str, packages: str) -> None:
    print("Tiltyard's download carries the programs below, each under its own licence.\n")
    for record in sorted(Path(conda, "conda-meta").glob("*.json")):
        package = json.loads(record.read_bytes())
        if package["name"] not in LEFT_OUT:
            files = list(Path(package["extracted_package_dir"], "info", "licenses").rglob("*"))
            print_entry(package["name"], package["version"], package.get("license", ""), files)
    for wheel in sorted(distributions(path=[packages]), key=lambda wheel: wheel.name.lower()):
        if wheel.name != "tiltyard":
            terms = wheel.metadata.get("License-Expression") or wheel.metadata.get("License", "")
            files = [Path(file.locate()) for file in wheel.files if LICENCE_FILE.search(str(file))]
            print_entry(wheel.name, wheel.version, terms, files)


if __name__ == "__main__":
    sys.stdout.reconfigure(encoding="utf-8")
    main(*sys.argv[1:])
