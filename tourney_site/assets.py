"""Static files, served for ever from an address that changes whenever any of them does.

ES modules import each other by relative path, so the fingerprint names the folder, not each file.
"""

import gzip
import hashlib
import shutil
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

from django.conf import settings

from tilts.management.data_folder import lock

LIBRARIES = ("django_htmx", "ninja")
UNUSED = ("*.map", "redoc.*", "*-4.js", "*-4.min.js", ".*")
COMPRESSIBLE = {".css", ".js", ".json", ".mjs", ".svg", ".txt", ".webmanifest"}


def sources(own_folder: Path) -> dict[str, Path]:
    """Each file to serve, by its name under STATIC_URL."""
    folders = [Path(spec.origin).parent / "static" for spec in map(find_spec, LIBRARIES) if spec and spec.origin]
    return {
        path.relative_to(folder).as_posix(): path
        for folder in (*folders, own_folder)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(map(path.match, UNUSED))
    }


def fingerprint(files: Mapping[str, Path]) -> str:
    digest = hashlib.sha256()
    for name, path in files.items():
        digest.update(name.encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


def collect() -> None:
    """Fill STATIC_ROOT if this fingerprint is new, and remove the folders of earlier ones."""
    root = Path(settings.STATIC_ROOT)
    with lock("static"):
        if root.is_dir():
            return
        shutil.rmtree(root.parent, ignore_errors=True)
        draft = root.with_name("draft")
        for name, source in sources(settings.ASSETS / "static").items():
            _copy(source, draft / name)
        draft.rename(root)


def _copy(source: Path, target: Path) -> None:
    content = source.read_bytes()
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(content)
    if target.suffix in COMPRESSIBLE:
        target.with_name(f"{target.name}.gz").write_bytes(gzip.compress(content, compresslevel=6))
