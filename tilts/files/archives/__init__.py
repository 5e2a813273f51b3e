"""One tourney, whole, out to an archive and back in. Only the columns that `schema.py` names are copied."""

from .reading import GZIP, import_archive
from .writing import export

__all__ = ["GZIP", "export", "import_archive"]
