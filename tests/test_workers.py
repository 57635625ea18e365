"""A worker may die at any moment, and must never leave the batch waiting."""

import subprocess
import sys

import pytest

from seglib.workers import KILLED

BATCH = """
import os, signal, sys
from functools import partial
from multiprocessing.connection import Connection
from seglib.workers import supervise

def die():
    os.kill(os.getpid(), signal.SIGKILL)

def send_half(pipe, data):
    os.write(pipe.fileno(), data[: 1 + len(data) // 2])
    die()

def work(fate):
    if fate == "dies at work":
        die()
    if fate == "dies while it replies":
        Connection._send = send_half
    if fate == "raises":
        raise ValueError("a bad file")
    return fate

def attempt(fate, elsewhere):
    try:
        return elsewhere(partial(work, fate))
    except (MemoryError, ValueError) as error:
        return error

if __name__ == "__main__":
    print(*supervise(attempt, ["first", sys.argv[1], "last"], 1, None), sep="\\n")
"""


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGKILL")
@pytest.mark.parametrize(
    ("fate", "message"),
    [("dies at work", KILLED), ("dies while it replies", KILLED), ("raises", "a bad file")],
    ids=["at work", "replying", "raising"],
)
def test_a_failure_costs_one_item(tmp_path, fate, message):
    (tmp_path / "batch.py").write_text(BATCH)
    done = subprocess.run(
        [sys.executable, tmp_path / "batch.py", fate], capture_output=True, text=True, timeout=60
    )
    assert done.stdout.splitlines() == ["first", message, "last"], done.stderr
    assert "Traceback" not in done.stderr
