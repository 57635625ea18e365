"""The `seglib` command. Each subcommand imports what it needs, so that `--help` is instant."""

import gc
import sys
from collections.abc import Callable
from pathlib import Path

import click
from click import Choice, FloatRange, IntRange, argument, option

from . import __version__, defaults
from .methods import METHODS

PATH, FOLDER = click.Path(path_type=Path), click.Path(file_okay=False, path_type=Path)
AXES = {"none": None} | {str(axis): axis for axis in range(-4, 4)}


@click.group(context_settings={"max_content_width": 110, "show_default": True})
@click.version_option(__version__, prog_name="seglib")
def app() -> None:
    """Graph-based image segmentation."""


def default(option: str) -> str:
    usual, p1 = (METHODS[name].defaults[option] for name in ("kruskal", "prim1"))
    return f"Default: {usual:g}; for prim1, {p1:g}."


def workers(command: Callable[..., None]) -> Callable[..., None]:
    command = option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")(command)
    return option("--jobs", default=-1, help="How many cores to use; -1 is all.")(command)


@app.command()
@argument("inputs", nargs=-1, required=True, type=PATH, metavar="INPUT...")
@option("--out", required=True, type=FOLDER, help="Folder for the results.")
@option("--method", type=Choice(list(METHODS)), default="hierarchy", help="A volume needs kruskal or a prim.")
@option(
    "--level",
    type=FloatRange(0, 1),
    help=f"hierarchy: higher gives fewer regions. Default: {defaults.LEVEL}.",
)
@option(
    "--n-segments",
    type=IntRange(1),
    help=f"hierarchy, chunk_ncut: how many regions. chunk_ncut's default: {defaults.N_SEGMENTS}.",
)
@option(
    "--scale",
    type=FloatRange(0),
    help=f"kruskal, prim: higher gives fewer regions. {default('scale')}",
)
@option("--sigma", type=FloatRange(0), help=f"kruskal, prim: blur, in pixels. Default: {defaults.SIGMA}.")
@option(
    "--min-size",
    type=IntRange(0),
    help=f"kruskal, prim: least pixels in a region. {default('min_size')}",
)
@option("--connectivity", type=int, help="kruskal, prim: 4 or 8 neighbours; in a volume, 6 or 26.")
@option("--setting", type=Choice(["default", "paper"]), help="chunk_ncut: which parameters.")
@option("--mask", type=PATH, help="An image that is 0 on the pixels to leave out.")
@option(
    "--channel-axis",
    type=Choice(list(AXES), False),
    metavar="AXIS",
    help="A number, or none for a grey volume.",
)
@option("--value-range", type=(float, float), metavar="BLACK WHITE", help="The values of black and white.")
@option("--overwrite", is_flag=True, help="Replace results that are already there.")
@workers
def segment(
    inputs: list[Path],
    out: Path,
    method: str,
    mask: Path | None,
    overwrite: bool,
    jobs: int,
    scheduler: str | None,
    **given: object,
) -> None:
    """Segment image files or folders.

    Writes labels, an overlay, a table of regions and a record for each image. A rerun skips what is done.
    """
    from .files.segment_folder import segment_files

    options = {name: value for name, value in given.items() if value is not None}
    if "channel_axis" in options:
        options["channel_axis"] = AXES[str(options["channel_axis"])]
    outcomes = segment_files(
        inputs, out, method, options, mask=mask, overwrite=overwrite, jobs=jobs, scheduler=scheduler
    )
    tally = {"segmented": 0, "already done": 0, "failed": 0}
    for outcome in outcomes:
        if isinstance(outcome, ValueError):
            complain(outcome)
            outcome = "failed"
        tally[outcome] += 1
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    sys.exit(1 if tally["failed"] else 0)


@app.command()
@argument("results", type=FOLDER)
@option("--truth", required=True, type=FOLDER, help="Folder of Berkeley .mat files or label images.")
@option("--out", required=True, type=FOLDER, help="Folder for the eval_*.txt files and the curve.")
@option(
    "--thresholds",
    type=IntRange(1, 9999),
    default=defaults.THRESHOLDS,
    help="How many levels of a boundary map to score.",
)
@option("--kind", type=Choice(["labels", "strength"]), help="What the image files in RESULTS hold.")
@option("--ignore", type=int, help="A truth label that means unlabelled, such as 0.")
@option("--subset", is_flag=True, help="Allow truths that have no result.")
@workers
def score(
    results: Path,
    truth: Path,
    out: Path,
    subset: bool,
    thresholds: int,
    kind: str | None,
    ignore: int | None,
    jobs: int,
    scheduler: str | None,
) -> None:
    """Score a folder as Berkeley's benchmark does.

    RESULTS holds ucm2 or segs .mat files, label images, or boundary-strength images.
    """
    from .files.pairing import pair_up
    from .files.score_folder import score_cases
    from .files.score_outputs import write_scores
    from .scoring.dataset import summary

    cases = pair_up(results.absolute(), truth.absolute(), out, subset)
    out.mkdir(parents=True, exist_ok=True)
    sweeps = score_cases(cases, thresholds, kind, ignore, jobs, scheduler)
    write_scores(cases, sweeps, out)
    print(f"{'images':<25}{len(cases):>6}")
    for name, value in summary(sweeps).items():
        print(f"{name:<25}{value:>6.3f}")


@app.command()
@argument("notebooks", nargs=-1)
@option("--profile", type=Choice(["quick", "full"]), default="quick", help="full works at the papers' scale.")
@option("--parameter", "-p", multiple=True, metavar="NAME=VALUE", help="Set a notebook parameter.")
@option("--out", type=FOLDER, default="build", help="Folder for the notebooks, figures, tables and report.")
@option("--publish", type=FOLDER, help="Also write the results that may be shared to this folder.")
def reproduce(
    notebooks: list[str], profile: str, parameter: list[str], out: Path, publish: Path | None
) -> None:
    """Run the notebooks and write a report.

    NOTEBOOKS are numbers such as 03, names, or paths. The default is all of them.
    """
    from .files import berkeley
    from .reproduce import report, results, run

    chosen = run.choose(notebooks)
    settings = run.parameters(chosen, profile, parameter)
    if not berkeley.locate() and profile == "full":
        berkeley.fetch()
    failures = 0
    for path, values in zip(chosen, settings):
        try:
            run.execute(path, values, out)
        except ValueError as error:
            failures += 1
            complain(error)
    done = results.executed(out)
    results.export(done, out)
    print("Report:", report.write_report(done, out / "report"))
    if failures:
        raise ValueError(f"{failures} of {len(chosen)} notebooks failed")
    if publish:
        results.export(done, publish, public=True)


@app.command()
def fetch() -> None:
    """Download and verify Berkeley's data set (71 MB)."""
    from .files import berkeley

    print("The set is in", berkeley.fetch())


@app.command()
@argument("folder", type=FOLDER, metavar="DIR")
def notebooks(folder: Path) -> None:
    """Copy the course into DIR, keeping any notebook already there."""
    from .reproduce.run import copy_course

    for path in copy_course(folder):
        print("Kept your", path)
    print(f"The course is in {folder}. Open 00_start_here.ipynb there with `jupyter lab`.")


def complain(error: object) -> None:
    from tqdm import tqdm

    tqdm.write(f"seglib: {error}", sys.stderr)  # above any progress bar


def main() -> None:
    # numba's import makes many objects and no garbage; searching them would add a fifth to a short run.
    gc.set_threshold(200_000)
    try:
        app()
    except (ValueError, TypeError, OSError) as error:
        complain(error)
        sys.exit(1)
    finally:
        gc.freeze()
