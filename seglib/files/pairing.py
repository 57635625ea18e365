"""Which truths belong to which result, going by the files' names."""

import re
import unicodedata
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from .folders import files_in
from .images import SUFFIXES
from .segment_outputs import LABELS

KINDS = SUFFIXES - {".jpg", ".jpeg", ".jfif"} | {".mat"}  # JPEG blurs labels, so those are photos
CURVE = "precision_recall.png"  # our own plot, which is neither
SHOWN = 5  # problems in one message


class Case(NamedTuple):
    name: str
    result: Path
    truths: list[Path]


def pair_up(results: Path, truth: Path, out: Path, subset: bool = False) -> list[Case]:
    """NAME's truths are the file NAME.*, or else NAME_1.*, NAME_2.* ... or those in the folder NAME/."""
    result_of = _results(results, truth, out)
    files = _named(truth, results, out)
    exact = {name for name, _ in files}
    truths_of, unclaimed = defaultdict(list), []
    for name, path in files:
        unnumbered, folder = re.sub(r"[_-]\d+$", "", name), name.rpartition("/")[0]
        candidates = [name, *(stem for stem in (unnumbered, folder) if stem not in exact)]
        if owner := next((stem for stem in candidates if stem in result_of), None):
            truths_of[owner].append(path)
        elif not subset:
            unclaimed.append(f"{path} has no result (--subset allows that)")
    lacking = [f"{path} has no truth in {truth}" for name, path in result_of.items() if not truths_of[name]]
    refuse(lacking + unclaimed)
    return [Case(name, path, truths_of[name]) for name, path in result_of.items()]


def refuse(problems: list[str]) -> None:
    if len(problems) > SHOWN:
        problems = [*problems[:SHOWN], f"and {len(problems) - SHOWN} more"]
    if problems:
        raise ValueError("; ".join(problems))


def _results(folder: Path, *skip: Path) -> dict[str, Path]:
    found = _named(folder, *skip)
    ours = {name for name, path in found if path.name.endswith(LABELS)}
    result_of: dict[str, Path] = {}
    for name, path in found:
        if name in ours and not path.name.endswith(LABELS):
            continue  # a photo beside its own result
        if name in result_of:
            raise ValueError(f"{result_of[name]} and {path} are both results for {name}; score them apart")
        result_of[name] = path
    if not result_of:
        raise ValueError(f"{folder} holds no .mat files, label images or boundary maps")
    return result_of


def _named(folder: Path, *skip: Path) -> list[tuple[str, Path]]:
    """Each file with its name, less its suffix and the photo's own that `seglib segment` keeps before it."""
    found = []
    for path in files_in(folder, KINDS, *skip):
        name = Path(path.relative_to(folder).as_posix().removesuffix(LABELS))
        if name.suffix.lower() in SUFFIXES | KINDS:
            name = name.with_suffix("")
        if path.name != CURVE:  # macOS spells accents with other code points
            found.append((unicodedata.normalize("NFC", name.as_posix()), path))
    return found
