"""A hash of our own code, so that nothing cached outlives the code that made it."""

import hashlib
from pathlib import Path

PACKAGE = Path(__file__).parent
# All that labels and scores depend on. No import leads from these to any other file.
ALGORITHMS = ("checks.py", "defaults.py", "jit.py", "image", "graph", "partition", "scoring")


def fingerprint(parts: tuple[str, ...] = ALGORITHMS, suffixes: tuple[str, ...] = (".py",)) -> str:
    """Of the package's named files, and of the files at any depth in its named folders."""
    digest = hashlib.sha256()
    for part in (PACKAGE / name for name in parts):
        for path in sorted(part.rglob("*")) if part.is_dir() else [part]:
            if path.suffix in suffixes:
                digest.update(path.read_bytes())
    return digest.hexdigest()
