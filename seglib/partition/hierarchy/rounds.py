"""The strength of each border between atoms, judged again and again as the regions around it grow."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from ...graph.adjacency import adder
from ...image.resolution import AREA
from ...image.working_copy import nearest
from ..stage import stage
from .borders import Borders, Regions, Survey, measure_borders, measure_regions
from .cues import Cues
from .linkage import average_linkage, regions_after

# The regions left in each photo's worth of area, after each round but the last: about half as many each time.
SURVIVORS = (700, 320, 140)
SURE = 0.45  # a border stronger than this is not merged away before the end


@dataclass(frozen=True)
class Round:
    """The regions and borders that one round has to judge, and what earlier rounds said.

    In the first round the regions are the atoms. Later a region is several atoms, and a border is made of
    several borders between atoms. Four methods carry values to the regions and borders as they now are:

        within   from pixels to regions
        along    from pixels to borders
        around   from borders to regions
        pooled   from borders between atoms to borders
    """

    regions: Regions  # a row for each region
    borders: Borders  # a row for each two regions that touch; `borders.pairs` names them
    history: np.ndarray  # a row for each border, and a column for each earlier round: the strength it gave

    survey: Survey  # the pixels: their atoms and their cues
    region_of_atom: np.ndarray
    # These have a value for each border between atoms.
    atom_border_length: np.ndarray
    border_of_atoms: np.ndarray  # the border that it is now part of, or -1 if it was merged away
    opinions: tuple[np.ndarray, ...]  # the strength that each earlier round gave it

    @classmethod
    def first(cls, survey: Survey) -> "Round":
        regions, borders = measure_regions(survey), measure_borders(survey)
        return cls(
            survey=survey,
            atom_border_length=borders.length,
            regions=regions,
            borders=borders,
            region_of_atom=np.arange(len(regions.area)),
            border_of_atoms=np.arange(len(borders.pairs)),
            history=np.zeros((len(borders.pairs), 0)),
            opinions=(),
        )

    @property
    def cues(self) -> Cues:
        return self.survey.cues

    @stage
    def means(self) -> np.ndarray:
        """Each region's mean of each of `cues.CHANNELS`."""
        return self.regions.channels / self.regions.area[:, None]

    @stage
    def perimeter(self) -> np.ndarray:
        """The length of each region's borders."""
        return self.around(self.borders.length).clip(1e-6)

    def around(self, values: np.ndarray) -> np.ndarray:
        """For each region, the sum of a value of each of its borders."""
        return np.bincount(self.borders.pairs.ravel(), values.repeat(2), len(self.regions.area))

    def along(self, plane: np.ndarray) -> np.ndarray:
        """For each border, the mean on its two sides of any plane of the working copy's shape."""
        self._check(plane)
        return np.atleast_1d(self._along @ plane.ravel())

    @stage
    def _along(self) -> sparse.coo_array:
        contacts = self.survey.contacts
        border = self.border_of_atoms[contacts.pair]
        kept = np.flatnonzero(border >= 0)
        share = (self.atom_border_length / np.bincount(contacts.pair))[contacts.pair[kept]]
        weights = share / (2 * self.borders.length[border[kept]])
        pixels = self.survey.working_pixel(np.append(contacts.first[kept], contacts.second[kept]))
        shape = (len(self.borders.pairs), math.prod(self.cues.shape))
        return sparse.coo_array((np.tile(weights, 2), (np.tile(border[kept], 2), pixels)), shape)

    def within(self, plane: np.ndarray) -> np.ndarray:
        """For each region, the mean of any plane of the working copy's shape."""
        self._check(plane)
        atoms = self.survey.atoms
        values = plane[np.ix_(*nearest(atoms.shape, plane.shape))] if atoms.shape != plane.shape else plane
        totals, counts = np.bincount(atoms.ravel(), values.ravel())[1:], np.bincount(atoms.ravel())[1:]
        return np.bincount(self.region_of_atom, totals) / np.bincount(self.region_of_atom, counts)

    def _check(self, plane: np.ndarray) -> None:
        if plane.shape != self.cues.shape:
            raise ValueError(f"the plane has shape {plane.shape}, but the working copy has {self.cues.shape}")

    def pooled(self, values: np.ndarray) -> np.ndarray:
        """For each border, the mean by length of a value of the borders between atoms that make it up."""
        add = adder(self.border_of_atoms, len(self.borders.pairs))
        return add @ (values * self.atom_border_length) / self.borders.length

    def advance(self, strength: np.ndarray) -> "Round":
        """Take this round's strength for each border, and return the next round."""
        opinion = strength[self.border_of_atoms]
        if self.opinions:  # a border that was merged away keeps what was last said of it
            opinion = np.where(self.border_of_atoms >= 0, opinion, self.opinions[-1])
        judged = replace(
            self, history=np.column_stack([self.history, strength]), opinions=(*self.opinions, opinion)
        )
        if len(self.opinions) >= len(SURVIVORS):
            return judged
        photos = max(math.prod(self.cues.shape) / AREA, 1)
        return judged._merged(self._weakest_merges(strength, round(SURVIVORS[len(self.opinions)] * photos)))

    def _weakest_merges(self, strength: np.ndarray, survivors: int) -> np.ndarray:
        """Each region's group, once the weakest borders are gone."""
        count = len(self.regions.area)
        merges = average_linkage(count, self.borders.pairs, strength, self.borders.length, survivors)
        return regions_after(count, merges.pairs[merges.means < SURE])

    def _merged(self, group: np.ndarray) -> "Round":
        borders, row = self.borders.merged(group)
        history = adder(row, len(borders.pairs)) @ (self.history * self.borders.length[:, None])
        return replace(
            self,
            regions=self.regions.merged(group),
            borders=borders,
            region_of_atom=group[self.region_of_atom],
            border_of_atoms=np.where(self.border_of_atoms >= 0, row[self.border_of_atoms], -1),
            history=history / borders.length[:, None],
        )

    @property
    def strength(self) -> np.ndarray:
        """Of each border between atoms: the mean opinion, leaving out the first, which saw the least."""
        if not self.opinions:
            return np.zeros(len(self.border_of_atoms))
        return np.mean(self.opinions[1:] or self.opinions, axis=0)


def run_rounds(first: Round, judges: Iterable[Callable[[Round], np.ndarray]]) -> list[Round]:
    """What each judge meets, and then what the last one leaves. They stop if no border is left."""
    rounds = [first]
    for judge in judges:
        if len(rounds[-1].borders.pairs):
            rounds.append(rounds[-1].advance(judge(rounds[-1])))
    return rounds
