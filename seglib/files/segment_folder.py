"""`seglib segment`: many files in, four files out for each, and nothing lost if it stops halfway."""

import hashlib
import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..image.pixels import Pixels, read
from ..methods import METHODS, Options, all_options
from ..parallel import each
from .decoded import naming
from .folders import files_in, replacing
from .images import SUFFIXES, open_image
from .segment_outputs import WRITERS

FORMAT = 1
RECORD = ".seglib.json"
OURS = (*WRITERS, RECORD)
READING = ("channel_axis", "value_range")
STRAYS = ("thumbs.db", "desktop.ini", ".ds_store")  # a shell's * names these too


@dataclass(frozen=True)
class Job:
    method: str
    options: Options
    reading: Options  # those of READING that the user gave
    mask: Path | None
    overwrite: bool


class Task(NamedTuple):
    source: Path
    stem: Path  # of its outputs: its whole path below the folder that all inputs share

    @property
    def outputs(self) -> dict[str, Path]:
        return {ending: Path(f"{self.stem}{ending}") for ending in OURS}


def segment_files(
    inputs: list[Path],
    out: Path,
    method: str,
    options: Options,
    *,
    mask: Path | None = None,
    overwrite: bool = False,
    jobs: int = -1,
    scheduler: str | None = None,
) -> Iterator[str | ValueError]:
    """For each image found: "segmented", "already done", or the reason why it failed."""
    reading = {name: options[name] for name in READING if name in options}
    chosen = all_options(method, {name: value for name, value in options.items() if name not in READING})
    if mask and not _read_mask(mask).any():
        raise ValueError(f"{mask} hides every pixel; it must be other than black on the pixels to keep")
    job = Job(method, chosen, reading, mask and mask.absolute(), overwrite)
    tasks = _tasks(inputs, out.absolute())
    _spare_the_inputs(tasks, mask)
    out.mkdir(parents=True, exist_ok=True)
    return each(partial(_attempt, job), tasks, jobs=jobs, scheduler=scheduler, progress="segmenting")


def _tasks(inputs: list[Path], out: Path) -> list[Task]:
    paths = [Path(os.path.abspath(path)) for path in inputs]
    sources = []
    for path in paths:
        if path.is_dir():
            sources += [found for found in files_in(path, SUFFIXES, out) if not found.name.endswith(OURS)]
        elif path.name.lower() not in STRAYS:
            sources.append(path)
    if not sources:
        raise ValueError(f"found no images in {', '.join(map(str, inputs))}")
    root = os.path.commonpath([path if path.is_dir() else path.parent for path in paths])
    return [Task(source, out / source.relative_to(root)) for source in dict.fromkeys(sources)]


def _spare_the_inputs(tasks: list[Task], mask: Path | None) -> None:
    given = {task.source.resolve() for task in tasks} | {mask and mask.resolve()}
    for task in tasks:
        for target in task.outputs.values():
            if target.resolve() in given:
                raise ValueError(f"{target} is an input, and would be overwritten; choose another --out")


def _attempt(job: Job, task: Task) -> str | ValueError:
    try:
        return _segment_file(job, task)
    except (ValueError, TypeError, OSError, MemoryError) as error:
        return ValueError(str(error) if str(task.source) in str(error) else f"{task.source}: {error}")


def _segment_file(job: Job, task: Task) -> str:
    """The record is written first. It claims the name, and the result is done once all its files exist."""
    record = _record(job, task.source)
    paths = task.outputs
    present = [path for path in paths.values() if path.exists()]
    if present and not job.overwrite:
        if paths[RECORD] not in present or paths[RECORD].read_bytes() != record:
            raise ValueError(
                f"{present[0]} is from another input or other parameters; choose another --out, or pass "
                "--overwrite"
            )
        if len(present) == len(paths):
            return "already done"

    pixels, labels = _segment(job, task.source)
    task.stem.parent.mkdir(parents=True, exist_ok=True)
    if job.overwrite:
        for path in present:
            path.unlink()
    with replacing(paths[RECORD]) as scratch:
        scratch.write_bytes(record)
    for ending, write in WRITERS.items():
        if not paths[ending].exists():
            with replacing(paths[ending]) as scratch:
                write(scratch, pixels, labels)
    return "segmented"


def _segment(job: Job, source: Path) -> tuple[Pixels, np.ndarray]:
    image, axis = open_image(source)
    if axis == -1 and job.reading.get("channel_axis", -1) not in (-1, image.ndim - 1):
        raise ValueError("the file says which axis holds its channels; leave --channel-axis out")
    reading: dict = {"channel_axis": axis, "mask": job.mask and _read_mask(job.mask), **job.reading}
    labels = METHODS[job.method].segment(image, job.options, reading)
    return read(image, **reading), labels


def _record(job: Job, source: Path) -> bytes:
    record = {
        "format": FORMAT,
        "method": job.method,
        "parameters": {**job.options, **job.reading},
        "input": _identity(source),
        "mask": job.mask and _identity(job.mask),
    }
    return f"{json.dumps(record, indent=1)}\n".encode()


def _identity(path: Path) -> dict[str, str]:
    with naming(path), open(path, "rb") as file:
        return {"name": path.name, "sha256": hashlib.file_digest(file, "sha256").hexdigest()}


def _read_mask(path: Path) -> np.ndarray:
    image, axis = open_image(path)
    inside = np.ma.filled(image != 0, False)
    return np.asarray(inside.any(axis=-1)) if axis == -1 else inside
