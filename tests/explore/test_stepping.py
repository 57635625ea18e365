import html

import networkx as nx

from seglib.course import samples
from seglib.explore.stepping import Stepper


def test_a_step_shows_its_numbers_its_queue_and_its_line():
    stepper = Stepper(samples.six_nodes())
    text = html.unescape(stepper.frame("K", 6, 5).text)
    assert "e–f: 7 > min(3 + 6/4, 2.5 + 6/2) = 4.5, so refuse" in text and "to come: b–c (9)" in text
    assert "frontier: e (4), c (9)" in stepper.frame("P2", 6, 3).text
    for algorithm in ("K", "P2", "P1"):
        for step, code, line, _ in stepper.trace(algorithm, 6):
            with open(code.co_filename, encoding="utf-8") as file:
                assert f"accepted={step.accepted}" in file.readlines()[line - 1]


def test_node_names_stay_text():
    assert "<script>" not in Stepper(nx.Graph([("<script>", 1)])).frame("P1", 6, 1).text
