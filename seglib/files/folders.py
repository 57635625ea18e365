"""Finding files, and writing them whole or not at all."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path


def files_in(folder: Path, suffixes: Collection[str], skip: Path | None = None) -> list[Path]:
    """The files of those kinds at any depth, less hidden ones and those in a subfolder `skip`."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    found, skipped = [], skip.resolve() if skip else None
    for place, folders, names in os.walk(folder):
        folders[:] = [
            f for f in folders if f[0] != "." and f != "__MACOSX" and Path(place, f).resolve() != skipped
        ]
        found += [
            Path(place, name) for name in names if name[0] != "." and Path(name).suffix.lower() in suffixes
        ]
    return sorted(found)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file to write, which then takes `path`'s place in one step."""
    partial = path.with_name(f".partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
