"""A stage of a method: computed when it is first asked for, and then kept."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import TypeVar

Owner = TypeVar("Owner")
Result = TypeVar("Result")


class stage(cached_property[Result]):
    def __init__(self, compute: Callable[[Owner], Result]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()  # Python 3.11's would make threads with different images take turns
