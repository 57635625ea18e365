"""The product as a whole: imports, threads, and an installed copy."""

import multiprocessing
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import joblib
import pytest
from PIL import Image

import seglib
from seglib.course import samples

ROOT = Path(__file__).parent.parent


def test_importing_and_help_load_nothing_heavy():
    for arguments in (["-c", "import seglib"], ["-m", "seglib", "--help"]):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
        )
        loaded = set(re.findall(r"\| +(\w+)", done.stderr))
        assert "seglib" in loaded and not loaded & {
            "numba",
            "matplotlib",
            "IPython",
            "ipywidgets",
            "jupyter_core",
        }


def test_threads_and_processes_give_the_same_labels():
    image = samples.photo("coffee", (300, 400))

    def everything(_=None):
        labels = [method(image) for method in (seglib.kruskal, seglib.prim2, seglib.prim1, seglib.chunk_ncut)]
        return joblib.hash(
            [*labels, seglib.hierarchy(image).cut(n_segments=20), seglib.score(labels[0], labels[1])]
        )

    expected = everything()
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(everything, range(4))) == {expected}
    assert set(joblib.Parallel(2, timeout=300)(joblib.delayed(everything)() for _ in range(2))) == {expected}
    if sys.platform == "linux":
        context = multiprocessing.get_context("fork")
        child = context.Process(target=lambda: sys.exit(everything() != expected), daemon=True)
        child.start()
        child.join(120)
        assert child.exitcode == 0


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_works_from_a_read_only_folder(origin, tmp_path):
    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-3000:]
        return done.stderr

    environment = {name: value for name, value in os.environ.items() if name != "SEGLIB_BSDS"}
    uv, venv = ROOT / ".uv/bin/uv", tmp_path / "venv"
    run(uv, "venv", "--python", sys.executable, venv)
    if origin == "wheel":
        run(uv, "build", "--out-dir", "dist", ROOT)
    run(
        uv,
        "pip",
        "install",
        "--python",
        venv,
        *(tmp_path.glob("dist/*.whl") if origin == "wheel" else [f"git+{ROOT.as_uri()}"]),
    )
    package = next(venv.glob("lib/*/site-packages/seglib"))
    before = sorted(package.rglob("*"))
    run("chmod", "-R", "a-w", package)
    environment["XDG_CACHE_HOME"] = str(tmp_path / "cache")
    # Root may write anywhere, unless it gives that right up.
    command = [*["setpriv", "--bounding-set=-dac_override"] * (os.geteuid() == 0), venv / "bin/seglib"]
    try:
        Image.fromarray(samples.scene()[0]).save(tmp_path / "a.png")
        assert "compiling" in run(*command, "segment", "a.png", "--out", "out")
        assert "compiling" not in run(*command, "segment", "a.png", "--out", "again")
        run(*command, "notebooks", "course")
        run(*command, "reproduce", "00", "14")  # these two read the published figures
        assert sorted(package.rglob("*")) == before
    finally:
        run("chmod", "-R", "u+w", package)
    assert len(list(tmp_path.glob("course/*.ipynb"))) == len(list(ROOT.glob("notebooks/*.ipynb")))
    assert (tmp_path / "build/report/00_start_here.html").exists()
    assert len(list(tmp_path.glob("course/assignments/*/*.ipynb"))) == 3
