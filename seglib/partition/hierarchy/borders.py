"""The cues summed along each border and within each region. Merging regions then only adds rows."""

from typing import NamedTuple

import numpy as np

from ...graph.adjacency import Contacts, adder, distinct_pairs
from ...graph.edges import pack, unpack
from ...image.energy import ANGLES
from ...image.working_copy import nearest
from .cues import CHANNELS, Cues
from .half_discs import half_discs
from .learned import Learned

ARC = 12  # a border is measured in arcs, cut by a grid of this many pixels, so that each is nearly straight
WIGGLE = 0.2  # each contact adds this to an arc's span, so that a closed loop has a length too

GRADIENTS = ("fine", "coarse", "light with", "light against")
PLACES = ("flatness", "height", "off centre")


class Borders(NamedTuple):
    """A row for each two regions that touch. The last four fields are means times the length."""

    pairs: np.ndarray
    length: np.ndarray  # in pixels of the working copy
    middle: np.ndarray  # (row, col)
    gradients: np.ndarray  # a column for each of GRADIENTS, with the border's two sides added together
    place: np.ndarray  # for each of PLACES
    half_discs: np.ndarray  # for each of `half_discs.NAMES`

    def merged(self, group: np.ndarray) -> tuple["Borders", np.ndarray]:
        """The borders after region i joins group[i], and each old border's new row, or -1."""
        a, b = group[self.pairs.T]
        apart = a != b
        row = np.full(len(a), -1)
        pairs, row[apart] = distinct_pairs(a[apart], b[apart])
        add = adder(row, len(pairs))
        return Borders(pairs, *(add @ sums for sums in self[1:])), row


class Regions(NamedTuple):
    """A row for each region."""

    area: np.ndarray  # in pixels of the working copy
    channels: np.ndarray  # the sum of each of `cues.CHANNELS`
    tokens: np.ndarray  # the sum of `Learned.tokens`; the classic model has no columns here

    def merged(self, group: np.ndarray) -> "Regions":
        add = adder(group, int(group.max()) + 1)
        return Regions(*(add @ sums for sums in self))


class Survey(NamedTuple):
    """The atoms and the cues under them. The atoms may have more pixels than the working copy."""

    atoms: np.ndarray
    contacts: Contacts
    cues: Cues
    learned: Learned | None = None

    @property
    def shrink(self) -> np.ndarray:
        """The height and width of an atom's pixel on the working copy."""
        return np.divide(self.cues.shape, self.atoms.shape)

    def working_pixel(self, pixel: np.ndarray) -> np.ndarray:
        """From flat indices into the atoms to flat indices into the working copy."""
        if self.atoms.shape == self.cues.shape:
            return pixel
        rows, cols = nearest(self.atoms.shape, self.cues.shape)
        y, x = np.divmod(pixel, self.atoms.shape[1])
        return rows[y] * self.cues.shape[1] + cols[x]


class Arcs(NamedTuple):
    """Short pieces of the borders, placed on the working copy."""

    of_contact: np.ndarray  # each contact's arc
    border: np.ndarray  # each arc's row of `contacts.pairs`
    middle: np.ndarray  # (row, col)
    angle: np.ndarray  # of the direction across the arc
    length: np.ndarray


def measure_regions(survey: Survey) -> Regions:
    rows, cols = nearest(survey.atoms.shape, survey.cues.shape)
    channels = survey.cues.totals(survey.atoms, rows, cols)[1:] * np.float32(survey.shrink.prod())
    area = channels[:, CHANNELS["L"]].sum(axis=1)  # a histogram counts each pixel once
    if survey.learned is None:
        return Regions(area, channels, np.zeros((len(area), 0)))
    return Regions(area, channels, survey.learned.totals(survey.atoms) * np.float32(survey.shrink.prod()))


def measure_borders(survey: Survey) -> Borders:
    arcs = split_into_arcs(survey)
    normal = np.column_stack([np.sin(arcs.angle), np.cos(arcs.angle)])
    down, across = (arcs.middle / survey.cues.shape).T
    place = np.column_stack([np.abs(normal[:, 0]), down, np.abs(across - 0.5)])

    add = adder(arcs.border, len(survey.contacts.pairs))
    add.data = arcs.length.astype(np.float32)  # so each arc counts by its length

    def along(means: np.ndarray) -> np.ndarray:
        return add @ means.astype(np.float32, copy=False)

    return Borders(
        pairs=survey.contacts.pairs,
        length=along(np.ones(len(normal))),
        middle=along(arcs.middle),
        gradients=along(gradients_along(arcs, survey)),
        place=along(place),
        half_discs=along(half_discs(survey.cues, arcs.middle, normal)),
    )


def split_into_arcs(survey: Survey) -> Arcs:
    atoms, contacts = survey.atoms, survey.contacts
    pixel_height, pixel_width = survey.shrink
    row, col = np.divmod(contacts.first, atoms.shape[1])
    is_down = contacts.second - contacts.first == atoms.shape[1]
    y = (row + is_down / 2 + 0.5) * pixel_height - 0.5
    x = (col + ~is_down / 2 + 0.5) * pixel_width - 0.5

    square = (y / ARC).astype(int) * survey.cues.shape[1] + (x / ARC).astype(int)
    keys, arc = np.unique(pack(contacts.pair, square), return_inverse=True)
    count = np.bincount(arc)

    # Each contact is a step across the arc. A step down crosses one pixel's width of it, and a step right
    # one pixel's height. Turned to point the same way, they add up to the arc's normal, times its span.
    to_higher_atom = np.sign(atoms.take(contacts.second) - atoms.take(contacts.first))
    dy = np.bincount(arc, to_higher_atom * is_down) * pixel_width
    dx = np.bincount(arc, to_higher_atom * ~is_down) * pixel_height
    return Arcs(
        of_contact=arc,
        border=unpack(keys)[0],
        middle=np.column_stack([np.bincount(arc, y), np.bincount(arc, x)]) / count[:, None],
        angle=np.arctan2(dy, dx),
        length=np.hypot(dy, dx) + WIGGLE * survey.shrink.mean() * count,
    )


def gradients_along(arcs: Arcs, survey: Survey) -> np.ndarray:
    """For each arc, the mean of each of GRADIENTS, summed over its two sides."""
    cues, contacts = survey.cues, survey.contacts
    here, there = survey.working_pixel(contacts.first), survey.working_pixel(contacts.second)
    turn = np.rint(arcs.angle / (np.pi / len(ANGLES))).astype(int)
    columns = [plane.take(here) + plane.take(there) for plane in (cues.fine_gradient, cues.coarse_gradient)]
    for direction in (turn, turn + len(ANGLES) // 2):  # with the arc, and against it
        plane = (direction % len(ANGLES))[arcs.of_contact] * cues.fine_gradient.size
        columns.append(cues.light_energy.take(plane + here) + cues.light_energy.take(plane + there))
    sums = np.column_stack([np.bincount(arcs.of_contact, column) for column in columns])
    return sums / np.bincount(arcs.of_contact)[:, None]
