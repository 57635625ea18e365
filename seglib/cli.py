"""The `seglib` command. Each subcommand imports what it needs, so that `--help` is instant."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

app = typer.Typer(
    help="Graph-based image segmentation.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
Profile = StrEnum("Profile", ["quick", "full"])
Method = StrEnum("Method", ["hierarchy", "kruskal", "prim2", "prim1", "chunk_ncut"])
Setting = StrEnum("Setting", ["default", "paper"])
Kind = StrEnum("Kind", ["labels", "strength"])
Jobs = Annotated[int, Option(help="How many cores to use; -1 is all.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


@app.command()
def segment(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Image files, or folders to search.")],
    out: Annotated[Path, Option(help="Folder for the results.")],
    method: Annotated[Method, Option(help="Volumes need kruskal, prim2 or prim1.")] = Method["hierarchy"],
    level: Annotated[
        float | None, Option(min=0, max=1, help="hierarchy: higher gives fewer regions. [0.35]")
    ] = None,
    n_segments: Annotated[
        int | None, Option(min=1, help="hierarchy, chunk_ncut [8]: how many regions.")
    ] = None,
    scale: Annotated[
        float | None, Option(min=0, help="kruskal, prim: higher gives fewer regions. [300]")
    ] = None,
    sigma: Annotated[float | None, Option(min=0, help="kruskal, prim: blur, in pixels. [0.8]")] = None,
    min_size: Annotated[
        int | None, Option(min=0, help="kruskal, prim: least pixels in a region. [20]")
    ] = None,
    connectivity: Annotated[int | None, Option(help="kruskal, prim: 4 or 8; in a volume 6 or 26.")] = None,
    setting: Annotated[Setting | None, Option(help="chunk_ncut: which parameters.")] = None,
    mask: Annotated[Path | None, Option(help="An image that is 0 on the pixels to leave out.")] = None,
    channel_axis: Annotated[
        str | None, Option(metavar="AXIS", help="A number, or none for a grey volume.")
    ] = None,
    value_range: Annotated[
        tuple[float, float] | None, Option(metavar="BLACK WHITE", help="Fix the grey scale.")
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace results that are already there.")] = False,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
) -> None:
    """Write labels, an overlay and a table of regions for each image. A rerun skips what is done."""
    from .files.batch import segment_files

    given = {"level": level, "n_segments": n_segments, "scale": scale, "sigma": sigma, "min_size": min_size}
    given |= {"connectivity": connectivity, "setting": setting, "value_range": value_range}  # type: ignore[dict-item]
    options: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    if channel_axis is not None:
        if not re.fullmatch(r"none|-?\d", channel_axis.lower()):
            raise ValueError(f"--channel-axis takes a number or none, not {channel_axis!r}")
        options["channel_axis"] = None if channel_axis.isalpha() else int(channel_axis)
    tally = dict.fromkeys(["segmented", "already done", "failed"], 0)
    for outcome in segment_files(
        inputs, out, method.value, options, mask=mask, overwrite=overwrite, jobs=jobs, scheduler=scheduler
    ):
        if isinstance(outcome, ValueError):
            complain(outcome)
        tally[outcome if isinstance(outcome, str) else "failed"] += 1
    print(", ".join(f"{count} {outcome}" for outcome, count in tally.items()))
    raise typer.Exit(1 if tally["failed"] else 0)


@app.command()
def reproduce(
    notebooks: Annotated[list[str] | None, Argument(help="Numbers, names or paths. Default: all.")] = None,
    profile: Annotated[
        Profile, Option(help="full works at the papers' scale, on the Berkeley set.")
    ] = Profile.quick,
    parameter: Annotated[
        list[str] | None, Option("--parameter", "-p", metavar="NAME=VALUE", help="Set a notebook parameter.")
    ] = None,
    out: Annotated[Path, Option(help="Folder for the notebooks, figures, tables and report.")] = Path(
        "build"
    ),
    publish: Annotated[Path | None, Option(help="Also write the results that may be shared here.")] = None,
) -> None:
    """Run the notebooks, and write their figures, tables and a report."""
    from .course import report, results, run
    from .files import berkeley

    chosen = run.choose(notebooks or [])
    settings = run.parameters(chosen, profile.value, parameter or [])
    if not berkeley.locate() and profile == "full":
        fetch()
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
    """Download and verify the Berkeley Segmentation Data Set (71 MB)."""
    from .files import berkeley

    print(berkeley.TERMS, flush=True)
    try:
        print("The set is in", berkeley.fetch())
    except OSError as error:
        raise ValueError(
            f"cannot fetch {berkeley.URL} ({error}); set SEGLIB_BSDS to a copy instead"
        ) from None


@app.command()
def score(
    results: Annotated[
        Path, Argument(metavar="RESULTS", help="Folder of .mat files, label images or boundary maps.")
    ],
    truth: Annotated[Path, Option(help="Folder of Berkeley .mat files or label images.")],
    out: Annotated[Path, Option(help="Folder for the eval_*.txt files and the curve.")],
    thresholds: Annotated[
        int, Option(min=1, max=9999, help="How many levels of a boundary map to score.")
    ] = 99,
    kind: Annotated[Kind | None, Option(help="What the image files in RESULTS hold.")] = None,
    ignore: Annotated[int | None, Option(help="A truth label that means unlabelled, such as 0.")] = None,
    subset: Annotated[bool, Option("--subset", help="Allow truths that have no result.")] = False,
    jobs: Jobs = -1,
    scheduler: Scheduler = None,
) -> None:
    """Score a folder of results as Berkeley's benchmark does."""
    from .files import evaluation
    from .scoring.benchmark import summary

    cases = evaluation.pair_up(results.absolute(), truth.absolute(), out, subset)
    out.mkdir(parents=True, exist_ok=True)
    sweeps = evaluation.score_cases(
        cases, thresholds, kind and kind.value, ignore, jobs=jobs, scheduler=scheduler
    )
    evaluation.write_scores(cases, sweeps, out)
    print(f"{'images':<25}{len(cases):>6}")
    for name, value in summary(sweeps).items():
        print(f"{name:<25}{value:>6.3f}")


@app.command()
def notebooks(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Copy the course into DIR. A notebook that is already there is left as it is."""
    from .course.results import copy_course

    for path in copy_course(folder):
        print("Kept your", path)
    print(f"The course is in {folder}. Open 00_start_here.ipynb there with `jupyter lab`.")


def complain(error: object) -> None:
    from tqdm import tqdm

    tqdm.write(f"seglib: {error}", sys.stderr)  # above any progress bar


def main() -> None:
    try:
        app()
    except (ValueError, TypeError, OSError) as error:
        complain(error)
        sys.exit(1)
