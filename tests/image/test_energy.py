import numpy as np

from seglib.image.energy import orientation_energy, suppress


def test_energy_is_one_ridge_on_a_step_and_on_a_line():
    for row in (np.r_[np.zeros(20), 50, np.full(20, 100)], np.r_[np.zeros(20), 100, np.zeros(20)]):
        energy = orientation_energy(np.tile(row, (1, 30, 1)))
        ridges = suppress(energy)
        assert energy[:, 15, 20].argmax() == 0
        assert set(np.nonzero(ridges > 0.1 * ridges.max())[1]) == {20} and (ridges[:, 20] > 0).all()
