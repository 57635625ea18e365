"""The library's source as a lesson shows it."""

import inspect
from collections.abc import Callable
from types import CodeType


def source_lines(code: Callable | CodeType) -> dict[int, str]:
    """By line number, less the docstring's look-up sections, which would push the code off the screen."""
    lines, first = inspect.getsourcelines(code)
    shown: dict[int, str] = {}
    skipping = False
    for number, line in enumerate(lines, first):
        if line.strip() == "Parameters":
            skipping = True
            del shown[number - 1]  # the blank line above
        elif line.strip() == '"""':
            skipping = False
        if not skipping:
            shown[number] = line
    return shown
