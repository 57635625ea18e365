"""The assignments go through nbgrader itself: a whole solution, a blank, and one with plausible mistakes."""

import os
import shutil
import subprocess

import nbformat
import pytest

from seglib.course import HOME
from seglib.reproduce import handout

# Each mistake in a solution, and the tests that it must cost. Each is in a function of its own.
MISTAKES = {
    "spanning_trees": [
        ("float(image[u]) - float(image[v])", "image[u] - image[v]", {"grid_uint8"}),
        ("a != b and w <= min", "a != b and w < min", {"k_at_the_threshold"}),
        ("inner = max(inner, w)", "inner = w", {"p2_random"}),
        ("w <= min(threshold[a], threshold[b])", "w <= threshold[a]", {"judge"}),
    ],
    "normalized_cut": [
        ("/ W[classes == c].sum()", "/ (W - np.diag(W.diagonal()))[classes == c].sum()", {"cost"}),
        (" / root[:, None]", "", {"eigenvectors"}),
        ("rows = Z / np.linalg.norm(Z, axis=1, keepdims=True)", "rows = Z", {"classes"}),
        ("(distance <= radius)", "(distance < radius)", {"affinity"}),
    ],
    "your_method": [
        ("sparse.csgraph.maximum_bipartite_matching(allowed) >= 0", "allowed.sum(axis=1)", {"one_to_one"}),
        ("2 * reach + 1, axis=0", "2 * reach, axis=0", {"any_bins"}),
        ("(down > across) + 2 *", "2 *", {"good_method"}),
    ],
}


def test_a_lecturers_work_does_not_reach_the_students():
    lesson = nbformat.read(handout.COURSE[1], 4)
    clean = nbformat.writes(lesson)
    exercise = next(cell for cell in lesson.cells if "exercise" in cell.metadata.get("tags", []))
    exercise.update(
        source="internal = 7", execution_count=3, outputs=[nbformat.v4.new_output("stream", text="7")]
    )
    lesson.metadata.widgets = {}
    assert nbformat.writes(handout.for_students(lesson)) == clean


def test_students_get_the_assignments_without_solutions(cli, tmp_path):
    cli("notebooks", "mine")
    texts = [path.read_text(encoding="utf-8") for path in tmp_path.glob("mine/assignments/*/*.ipynb")]
    assert len(texts) == 3 and all("YOUR CODE HERE" in text and "BEGIN" not in text for text in texts)


@pytest.mark.slow
@pytest.mark.parametrize("name", MISTAKES)
def test_nbgrader_gives_the_right_marks(name, program, documented, tmp_path, monkeypatch):
    from nbgrader.api import Gradebook

    monkeypatch.setenv("PATH", str(program.parent), os.pathsep)  # nbgrader looks there for alembic
    if name == "spanning_trees":  # as on a new machine, where a test cell is the first to compile
        monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "kernels"))

    def nbgrader(step):
        *command, _ = documented(f"nbgrader {step}")
        done = subprocess.run([*command, name], cwd=tmp_path, capture_output=True)
        assert done.returncode == 0, done.stderr.decode()

    shutil.copytree(HOME / "assignments/source", tmp_path / "source")
    nbgrader("generate_assignment")
    solved, blank, flawed = (nbformat.read(tmp_path / f"source/{name}/{name}.ipynb", 4) for _ in range(3))
    released = nbformat.read(tmp_path / f"release/{name}/{name}.ipynb", 4)
    assert [cell.source for cell in handout.for_students(blank).cells] == [
        cell.source for cell in released.cells
    ]
    for old, new, _ in MISTAKES[name]:
        (cell,) = [cell for cell in flawed.cells if cell.metadata.nbgrader.solution and old in cell.source]
        cell.source = cell.source.replace(old, new)
    for student, notebook in {"solved": solved, "blank": blank, "flawed": flawed}.items():
        (tmp_path / f"submitted/{student}/{name}").mkdir(parents=True)
        nbformat.write(notebook, tmp_path / f"submitted/{student}/{name}/{name}.ipynb")
    nbgrader("autograde")

    with Gradebook(f"sqlite:///{tmp_path}/gradebook.db") as book:
        whole, none, some = (
            book.find_submission_notebook(name, name, one) for one in ("solved", "blank", "flawed")
        )
        assert whole.max_score == 100 and whole.code_score == whole.max_code_score and none.score == 0
        lost = {grade.name for grade in some.grades if grade.cell.cell_type == "code" and not grade.score}
    assert lost == set().union(*(tests for *_, tests in MISTAKES[name]))
