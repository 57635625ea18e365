import numpy as np

from seglib.graph.edges import pack, unpack


def test_keys_sort_as_their_pairs_do():
    high, low = np.random.default_rng(0).choice([0, 1, 7, 2**31 - 1], (2, 50)).astype(np.uint32)
    low *= 2
    assert list(zip(*unpack(np.sort(pack(high, low))))) == sorted(zip(high, low))
