"""The docs' snippets, run as they are printed. tests/reproduce/test_handout.py runs nbgrader's."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import nbformat
import numpy as np
import pytest
from PIL import Image

import seglib
from seglib.course import samples
from seglib.partition.hierarchy import model

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_snippets_run_and_the_links_lead_somewhere(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    image, truth = samples.scene()
    for name, array in {
        "photo.jpg": image,
        "photos/a.jpg": image,
        "cells.tif": image[..., 0],
        "drawn/a.png": truth.astype(np.uint8),
    }.items():
        Path(name).parent.mkdir(exist_ok=True)
        Image.fromarray(array).save(name)
    text, names = page.read_text(encoding="utf-8"), {}
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, names)
        # Installing, fetching and the whole course have their own tests.
        for line in re.findall(
            r"^seglib ((?:segment|score|notebooks|reproduce \d)[^#\n]*)", code, re.MULTILINE
        ):
            done = cli(*line.split())
            assert done.returncode == 0, done.stderr
    for link in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / link).exists(), link


@pytest.mark.slow
def test_plain_papermill_runs_a_lesson(documented, program, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(program.parent), os.pathsep)  # as in an active environment
    shutil.copytree(ROOT / "notebooks", tmp_path / "notebooks")
    done = subprocess.run(documented("papermill notebooks"), cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0 and "unknown parameter" not in done.stderr, done.stderr
    assert any(cell.get("outputs") for cell in nbformat.read(tmp_path / "out.ipynb", 4).cells)


@pytest.mark.slow
def test_a_model_is_fitted_to_a_users_folders(cli, documented, tmp_path):
    for folder in ("cells", "cells_drawn"):
        (tmp_path / folder).mkdir()
    for seed in range(4):
        image, truth = samples.scene(seed, (90, 120))
        np.save(tmp_path / f"cells/{seed}.npy", image)
        np.save(tmp_path / f"cells_drawn/{seed}.npy", truth)
    done = cli(*documented("seglib reproduce 12 -p images=")[1:])
    assert done.returncode == 0, done.stderr
    assert "fitted here" in (tmp_path / "build/tables/hierarchy_held_out.csv").read_text()
    image, truth = samples.scene(9, (90, 120))
    labels = seglib.hierarchy(image, model=tmp_path / "mine.npz").cut(level=0.35)
    assert seglib.score(labels, truth).covering > 0.8


@pytest.mark.slow
@pytest.mark.bsds
@pytest.mark.parametrize("first", ["n_images", "save_to"])
def test_the_fits_on_berkeleys_photos_run_at_a_small_size(first, cli, documented, tmp_path):
    command = documented(f"seglib reproduce 12 --profile full -p {first}=")
    saved = tmp_path / command[-1].removeprefix("save_to=")
    saved.parent.mkdir(parents=True, exist_ok=True)
    done = cli(*command[1:], "--profile", "quick", "-pn_images=1", "-pheld_out=0")
    assert done.returncode == 0, done.stderr
    assert len(model.load(saved).judges) == len(model.load("classic").judges)
