import json
import sys

import nbformat
import numpy as np
import pytest
import tifffile
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import seglib
from seglib.course import HOME
from seglib.reproduce import results, run

COURSE = run.choose([])


def write(path, *sources):
    settings = new_code_cell('profile = "quick"\nname = "x"\nseed = 0', metadata={"tags": ["parameters"]})
    cells = [new_markdown_cell("# Demo\n$x^2$"), settings, *map(new_code_cell, sources)]
    nbformat.write(new_notebook(cells=cells, metadata=nbformat.read(COURSE[0], 4).metadata), path)


def test_results_reach_the_files_and_the_report(cli, tmp_path):
    write(
        tmp_path / "demo.ipynb",
        "import pandas as pd, matplotlib.pyplot as plt\nfrom seglib.course.notes import *",
        "table(pd.DataFrame({'name': [name], 'seed': [seed + 1]}), 'echo', 'Echo')\nprint('<b>')",
        "figure(plt.figure(), 'open', 'A', alt='blank')\nfigure(plt.figure(), 'private', 'B', "
        "alt='b', publish=False)",
        "claim('lemma-4.1', 'all <fine>', 'reproduced')\nsource(say)",
    )
    done = cli("reproduce", "demo.ipynb", "-p", "name=0012", "-p", "seed=4", "--publish", "public")
    assert done.returncode == 0, done.stderr
    build = tmp_path / "build"
    assert (build / "tables/echo.csv").read_text() == "name,seed\n0012,5\n"
    assert json.loads((build / "provenance.json").read_text())["demo"]["parameters"]["seed"] == 4
    assert (build / "figures/private.png").exists()
    assert [path.name for path in (tmp_path / "public").rglob("*.png")] == ["open.png"]
    verdicts = {row["name"]: row["verdict"] for row in results.scoreboard(results.executed(build))}
    assert (verdicts["lemma-4.1"], verdicts["lemma-4.2"]) == ("reproduced", "not run")
    assert "all &lt;fine&gt;" in (build / "report/index.html").read_text()
    readable = (tmp_path / "public/notebooks/demo.md").read_text()
    assert "![blank](../open.png)" in readable and "private.png" not in readable and "$`x^2`$" in readable
    page = (build / "report/demo.html").read_text()
    assert '<pre><code class="language-python">' in page
    assert "<msup>" in page and 'alt="blank"' in page and "<b>" not in page


@pytest.mark.slow
@pytest.mark.parametrize(
    ("source", "arguments", "message"),
    [
        ("1", ["-p", "sead=1"], "'sead' is not in the parameters cell of demo"),
        ("1", ["-p", "seed=one"], "give seed as in seed=0"),
        ("1 / 0", [], "demo failed in cell [3]: ZeroDivisionError"),
        ("import ipywidgets\nipywidgets.interact(lambda x: 1 / x, x=0)", [], "demo failed in a widget"),
        ("import os\nos._exit(1)", [], "demo failed at cell"),
    ],
)
def test_failures_are_named(cli, tmp_path, source, arguments, message):
    write(tmp_path / "demo.ipynb", source)
    done = cli("reproduce", "demo.ipynb", *arguments)
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("path", COURSE, ids=lambda path: path.stem)
def test_notebooks_take_parameters_and_hold_no_outputs(path):
    assert {"profile", "seed"} <= run.parameters([path], "quick", [])[0].keys()
    assert not any(cell.get("outputs") for cell in nbformat.read(path, 4).cells)


def test_every_claim_is_judged_by_the_notebook_it_names():
    for row in results.scoreboard({}):
        cells = nbformat.read(HOME / "notebooks" / f"{row['notebook']}.ipynb", 4).cells
        assert any(f'"{row["name"]}"' in cell.source for cell in cells), row["name"]


def test_copying_the_course_keeps_a_students_work(cli, tmp_path):
    assert cli("notebooks", "mine").returncode == 0
    first, second = (tmp_path / "mine" / path.name for path in COURSE[:2])
    first.write_text("my work")
    second.unlink()
    assert first.name in cli("notebooks", "mine").stdout
    assert first.read_text() == "my work" and second.read_bytes() == COURSE[1].read_bytes()


def test_other_kernels_and_odd_names_do_no_harm(cli, tmp_path, monkeypatch):
    stale = tmp_path / "jupyter/kernels/python3/kernel.json"
    stale.parent.mkdir(parents=True)
    stale.write_text(json.dumps({"argv": ["/gone/python", "{connection_file}"], "display_name": "stale"}))
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    settings = new_code_cell(
        'path = "slide #3.png"  # a file\nsize = 2 * 3', metadata={"tags": ["parameters"]}
    )
    check = new_code_cell(
        f'import sys\nassert (path, size, sys.prefix) == ("slide #3.png", 6, {sys.prefix!r})'
    )
    kernel = {"kernelspec": {"name": "conda-env-mine", "display_name": "mine"}}
    nbformat.write(new_notebook(cells=[settings, check], metadata=kernel), tmp_path / "a{b}.ipynb")
    done = cli("reproduce", "a{b}.ipynb", "--out", "run{a}")
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "run{a}/notebooks/a{b}.ipynb").exists()


@pytest.mark.slow
@pytest.mark.parametrize("shape", [(6, 40, 50), (40, 50, 2)], ids=["a volume", "two channels"])
def test_your_own_images_exports_what_it_scored(cli, tmp_path, monkeypatch, shape):
    monkeypatch.setenv("HOME", str(tmp_path))
    image = np.random.default_rng(0).integers(0, 256, shape, np.uint8)
    tifffile.imwrite(
        tmp_path / "a.tif",
        image,
        photometric="minisblack",
        **({"planarconfig": "contig"} if shape[2] == 2 else {}),
    )
    expected = seglib.prim2(seglib.load_image(tmp_path / "a.tif"), scale=20, min_size=9)
    np.save(tmp_path / "truth.npy", expected)
    settings = [
        "path=~/a.tif",
        "truth=truth.npy",
        "method=prim2",
        "options={'scale': 20, 'min_size': 9}",
        "out=~/x",
    ]
    for _ in range(2):
        done = cli("reproduce", "10", *(f"-p{one}" for one in settings))
        assert done.returncode == 0, done.stderr
    assert np.array_equal(tifffile.imread(tmp_path / "x/a.tif.labels.tif"), expected)
    assert "covering,1.0" in (tmp_path / "build/tables/your_scores.csv").read_text()
    assert "x/a.tif.overlay.jpg" in (tmp_path / "build/report/10_your_own_images.html").read_text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("number", "old", "new"), [("05", '"chelsea"', '"camera"'), ("04", "k = 3 ", "k = 4 ")]
)
def test_a_student_may_change_the_photo_or_k(cli, tmp_path, number, old, new):
    (path,) = run.choose([number])
    notebook = nbformat.read(path, 4)
    cell = next(cell for cell in notebook.cells if cell.cell_type == "code" and old in cell.source)
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    done = cli("reproduce", "mine.ipynb")
    assert done.returncode == 0, done.stderr
