"""Finding files, and writing them whole or not at all."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path


def files_in(folder: Path, suffixes: Collection[str], *skip: Path) -> list[Path]:
    """The files of those kinds at any depth, less hidden ones and those in the subfolders `skip`."""
    if not folder.is_dir():
        raise ValueError(f"{folder} is not a folder")
    found = []
    for place, folders, names in os.walk(folder, followlinks=True):
        here = Path(place)
        barred = {path.resolve() for path in (*skip, here, *here.parents)}  # a link back up would never end
        folders[:] = [name for name in folders if _is_shown(name) and (here / name).resolve() not in barred]
        found += [here / name for name in names if _is_shown(name) and Path(name).suffix.lower() in suffixes]
    return sorted(found)


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name != "__MACOSX"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A hidden file to write, which then takes `path`'s place in one step."""
    partial = path.with_name(f".partial.{path.name}")
    try:
        yield partial
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
