import os
import shutil
import subprocess
import sys
import threading

import pytest

from seglib.course import timing
from seglib.fingerprint import PACKAGE
from seglib.jit import in_threads


def test_an_edit_in_another_file_never_runs_stale_code(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "seglib", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "seglib/partition/ncut/probe.py").write_text(
        "from ...graph.far import STEP, twice\nfrom ...jit import kernel\n"
        "@kernel\ndef probe(x):\n    return twice(x) + STEP\n"
    )

    def run(step, factor):
        far = f"from ..jit import loop\nSTEP = {step}\n@loop\ndef twice(x):\n    return {factor} * x\n"
        (tmp_path / "seglib/graph/far.py").write_text(far)
        code = "from seglib.partition.ncut.probe import probe; print(probe(10))"
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run(
            [sys.executable, "-B", "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout.strip(), "compiling" in done.stderr

    assert [run(1, 2), run(1, 2)] == [("21", True), ("21", False)]
    assert [run(5, 2), run(5, 3)] == [("25", True), ("35", True)]


def test_kernels_run_with_nowhere_to_keep_them(tmp_path):
    (tmp_path / "probe.py").write_text("from seglib.jit import kernel\nprint(kernel(lambda x: x + 1)(1))")
    (tmp_path / "__pycache__").touch()  # a file, so that not even root can make the folder
    nowhere = dict.fromkeys(["NUMBA_CACHE_DIR", "XDG_CACHE_HOME", "HOME"], str(tmp_path / "__pycache__/x"))
    done = subprocess.run(
        [sys.executable, "probe.py"], cwd=tmp_path, env=os.environ | nowhere, capture_output=True
    )
    assert done.stdout.strip() == b"2", done.stderr


def test_an_interrupt_does_not_wait_for_the_other_thread():
    release, finished = threading.Event(), []

    def work(item):
        if item == 0:
            raise KeyboardInterrupt
        finished.append(release.wait(10))

    with timing.threads(2), pytest.raises(KeyboardInterrupt):
        in_threads(work, [0, 1])
    assert not finished
    release.set()
