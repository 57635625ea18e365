import re

import nbclient
import nbformat
import pytest
from nbformat.v4 import new_code_cell

from seglib.course import notes
from seglib.reproduce import results, run

NOTEBOOKS = {path.stem: nbformat.read(path, 4) for path in run.choose([])}
LESSONS = [name for name, notebook in NOTEBOOKS.items() if "**Goals.**" in notebook.cells[0].source]


@pytest.mark.slow
@pytest.mark.parametrize("name", LESSONS)
def test_each_check_passes_its_solution_and_fails_a_wrong_answer(name):
    notebook, extra = NOTEBOOKS[name], []
    places = [i for i, cell in enumerate(notebook.cells) if "exercise" in cell.metadata.get("tags", [])]
    assert 3 <= len(places) <= 5
    for exercise, check, solution in (notebook.cells[i : i + 3] for i in places):
        right = re.search(r"```python\n(.*)```", solution.source, re.DOTALL)[1]
        extra += [exercise.metadata.wrong_answer, check.source, right, check.source]
    notebook.cells += map(new_code_cell, extra)
    checks = list(results.noted({name: nbclient.execute(notebook)}, "check"))
    assert [note.state for note, _ in checks] == ["unanswered"] * len(places) + ["wrong", "right"] * len(
        places
    )
    assert not any("raised" in data["text/markdown"] for _, data in checks), (
        "a check should explain, not crash"
    )


def test_a_run_that_is_too_small_gives_no_verdict_and_quotes_the_published_one(monkeypatch):
    shown = []
    monkeypatch.setattr(
        notes, "display", lambda text, metadata: shown.append((text.data, metadata["seglib"]))
    )
    notes.claim("lemma-4.2", "none in 3 graphs", "reproduced", too_small=True)
    ((text, record),) = shown
    assert record["verdict"] == "undecided" and "The published run says refuted" in record["note"]
    assert "What would change it" in text
    with pytest.raises(ValueError, match="a verdict is one of"):
        notes.claim("p1-figure-4", "", "substitute data")


def test_the_published_scoreboard_judges_every_claim_by_its_present_rule():
    claims, board = notes.printed("claims"), notes.published("scoreboard")
    assert board[list(claims)].equals(claims) and claims.rule.str.len().min() > 30
    assert set(board.verdict) <= notes.VERDICTS.keys() - {"not run"}
