"""`seglib segment`: many files in, four files out for each, and nothing lost if it stops halfway."""

import hashlib
import json
import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..image.pixels import read
from ..parallel import each
from ..partition.catalogue import parameters, segment
from .folders import files_in, replacing
from .images import SUFFIXES, naming, open_image
from .outputs import WRITERS

FORMAT = 1
RECORD = ".seglib.json"
OURS = (*WRITERS, RECORD)


@dataclass(frozen=True)
class Job:
    method: str
    parameters: dict[str, Any]
    reading: dict[str, Any]  # channel_axis and value_range, where the user gave them
    mask: Path | None
    overwrite: bool


def segment_files(
    inputs: list[Path],
    out: Path,
    method: str,
    options: dict[str, Any],
    *,
    mask: Path | None = None,
    overwrite: bool = False,
    **workers: Any,
) -> Iterator[str | ValueError]:
    """For each image found: "segmented", "already done", or the reason why it failed."""
    reading: dict[str, Any] = {
        name: options[name] for name in ("channel_axis", "value_range") if name in options
    }
    chosen = parameters(method, {name: value for name, value in options.items() if name not in reading})
    if mask and not _read_mask(mask).any():
        raise ValueError(f"{mask} hides every pixel; it must be other than black on the pixels to keep")
    job = Job(method, chosen, reading, mask and mask.absolute(), overwrite)
    tasks = _tasks(inputs, out.absolute())
    given = {source.resolve() for source, _ in tasks} | {mask and mask.resolve()}
    for target in (Path(f"{stem}{ending}") for _, stem in tasks for ending in OURS):
        if target.resolve() in given:
            raise ValueError(f"{target} is an input, and would be overwritten; choose another --out")
    out.mkdir(parents=True, exist_ok=True)
    return each(partial(_attempt, job), tasks, progress="segmenting", **workers)


def _tasks(inputs: list[Path], out: Path) -> list[tuple[Path, Path]]:
    """Each source, and the stem of its outputs: its whole path below the folder that all inputs share."""
    paths, sources = [Path(os.path.abspath(path)) for path in inputs], []
    for path in paths:
        found = (
            [p for p in files_in(path, SUFFIXES, out) if not p.name.endswith(OURS)]
            if path.is_dir()
            else [path]
        )
        # A shell's * names stray files too.
        sources += [p for p in found if p.name.lower() not in ("thumbs.db", "desktop.ini", ".ds_store")]
    if not sources:
        raise ValueError(f"found no images in {', '.join(map(str, inputs))}")
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    return [(source, out / source.relative_to(root)) for source in dict.fromkeys(sources)]


def _attempt(job: Job, task: tuple[Path, Path]) -> str | ValueError:
    logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # it would log what we report
    try:
        return _segment_file(job, *task)
    except (ValueError, TypeError, OSError, MemoryError) as error:
        return ValueError(str(error) if str(task[0]) in str(error) else f"{task[0]}: {error}")


def _segment_file(job: Job, source: Path, stem: Path) -> str:
    """The record is written first. It claims the name, and the result is done once all its files exist."""
    record = {"format": FORMAT, "method": job.method, "parameters": job.parameters | job.reading}
    record |= {"input": _identity(source), "mask": job.mask and _identity(job.mask)}
    text = json.dumps(record, indent=1) + "\n"
    paths = {ending: Path(f"{stem}{ending}") for ending in OURS}
    present = [path for path in paths.values() if path.exists()]
    same = paths[RECORD] in present and paths[RECORD].read_bytes() == text.encode()
    if same and len(present) == len(paths) and not job.overwrite:
        return "already done"
    if present and not (same or job.overwrite):
        raise ValueError(
            f"{present[0]} is from another input or other parameters; choose another --out, or pass "
            "--overwrite"
        )

    image, axis = open_image(source)
    if axis == -1 and job.reading.get("channel_axis", -1) not in (-1, image.ndim - 1):
        raise ValueError("the file says which axis holds its channels; leave --channel-axis out")
    reading: Any = {"channel_axis": axis, "mask": job.mask and _read_mask(job.mask)} | job.reading
    labels, pixels = segment(image, job.method, job.parameters, reading), read(image, **reading)
    stem.parent.mkdir(parents=True, exist_ok=True)
    for path in present if job.overwrite else ():
        path.unlink()
    with replacing(paths[RECORD]) as scratch:
        scratch.write_bytes(text.encode())
    for ending, write in WRITERS.items():
        if not paths[ending].exists():
            with replacing(paths[ending]) as scratch:
                write(scratch, pixels, labels)
    return "segmented"


def _identity(path: Path) -> dict[str, str]:
    with naming(path), open(path, "rb") as file:
        return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def _read_mask(path: Path) -> Any:
    image, axis = open_image(path)
    inside = np.ma.filled(image != 0, False)
    return inside.any(axis=-1) if axis == -1 else inside
