import inspect

import pytest

import seglib
from seglib.methods import METHODS, all_options


@pytest.mark.parametrize("method", ["kruskal", "prim2", "prim1", "chunk_ncut"])
def test_recorded_defaults_are_the_functions(method):
    signature = inspect.signature(getattr(seglib, method)).parameters
    assert METHODS[method].defaults == {name: signature[name].default for name in METHODS[method].defaults}


@pytest.mark.parametrize("name", METHODS)
def test_each_entry_is_the_public_function(name):
    assert METHODS[name].function is getattr(seglib, name)


def test_a_count_replaces_the_default_level():
    assert all_options("hierarchy", {}) == {"level": 0.35, "n_segments": None}
    assert all_options("hierarchy", {"n_segments": 3}) == {"level": None, "n_segments": 3}
    with pytest.raises(ValueError, match="not both"):
        all_options("hierarchy", {"n_segments": 3, "level": 0.1})
