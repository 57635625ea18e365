import pooch
import pytest

from seglib import fingerprint
from seglib.course import sweeps

NAMES = ["scene 0", "scene 1", "scene 2"]


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / "cache")


def measured(key, **options):
    """The cases that are not taken from the cache."""
    calls = []
    results = sweeps.resumable(lambda name: calls.append(name) or name[-1], NAMES, key, jobs=1, **options)
    assert results == ["0", "1", "2"]
    return calls


def test_an_interrupted_sweep_resumes():
    def interrupted(name):
        if name == "scene 2":
            raise KeyboardInterrupt
        return name[-1]

    with pytest.raises(KeyboardInterrupt):
        sweeps.resumable(interrupted, NAMES, "key", jobs=1)
    assert measured("key") == ["scene 2"]
    assert measured("key") == []
    assert measured("another key") == NAMES


def test_a_changed_image_is_measured_again(monkeypatch):
    measured("key")
    scene = sweeps.samples.scene
    monkeypatch.setattr(sweeps.samples, "scene", lambda seed: scene(seed or 7))
    assert measured("key") == ["scene 0"]


@pytest.mark.parametrize("name", ["features.py", "classic.npz"])
def test_a_change_deep_in_the_code_is_measured_again_but_not_for_a_peer(tmp_path, monkeypatch, name):
    monkeypatch.setattr(fingerprint, "PACKAGE", tmp_path)
    for folder in ("partition/hierarchy", "scoring"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / name).write_text("old")
    assert measured("key", code=("partition",)) == measured("peer", code=sweeps.SCORER) == NAMES
    (tmp_path / "partition/hierarchy" / name).write_text("new")
    assert measured("key", code=("partition",)) == NAMES
    assert measured("peer", code=sweeps.SCORER) == []
