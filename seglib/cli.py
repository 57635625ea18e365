"""The `seglib` command. Each subcommand imports what it needs, so that `--help` is instant."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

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
Kind = StrEnum("Kind", ["labels", "strength"])
Jobs = Annotated[int, Option(help="How many cores to use; -1 is all.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]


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
    print(f"seglib: {error}", file=sys.stderr)


def main() -> None:
    try:
        app()
    except (ValueError, TypeError, OSError) as error:
        complain(error)
        sys.exit(1)
