"""Break a picture into small patches that no edge runs through, and divide them by a minimum cut."""

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

_UNITS = 2000  # the flow solver counts in whole numbers


def basins(slopes: np.ndarray, outside: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Label each pixel by the hollow that it drains to, with 0 for all that drain `outside`.

    Also returns the flat index of each label's lowest pixel. This is a watershed, done by pointer jumping
    because that is ten times quicker than flooding.
    """
    height, width = slopes.shape
    padded = np.pad(slopes, 1, constant_values=np.inf)
    lowest, moves = slopes.copy(), np.zeros(slopes.shape, np.int32)
    for down, across in ((0, 1), (1, 0), (0, -1), (-1, 0)):
        beside = padded[1 + down : 1 + down + height, 1 + across : 1 + across + width]
        # A tie drains up or to the left, so that a perfectly even area is not a patch for every pixel.
        lower = beside < lowest if down + across > 0 else beside <= lowest
        moves += lower * (np.int32(down * width + across) - moves)
        np.minimum(lowest, beside, out=lowest)
    moves *= ~outside
    drains = np.arange(slopes.size, dtype=np.int32) + moves.ravel()
    while not np.array_equal(further := drains.take(drains), drains):
        drains = further
    hollows = np.flatnonzero((moves == 0) & ~outside)
    numbers = np.zeros(slopes.size, np.int32)
    numbers[hollows] = np.arange(1, len(hollows) + 1)
    return numbers.take(drains).reshape(slopes.shape), np.r_[0, hollows]


def borders(labels: np.ndarray, costs: np.ndarray, count: int) -> sparse.csr_array:
    """For each two patches, the cost of parting them: a sum along their common border."""
    flat, price = labels.ravel(), costs.ravel()
    width = labels.shape[1]
    beside = np.flatnonzero(flat[:-1] != flat[1:])
    beside = beside[beside % width != width - 1]
    below = np.flatnonzero(flat[:-width] != flat[width:])
    one, other = np.r_[beside, below], np.r_[beside + 1, below + width]
    shared = sparse.csr_array(
        (np.minimum(price[one], price[other]), (flat[one], flat[other])), (count, count)
    )
    return shared + shared.T


def cheapest_cut(leanings: np.ndarray, parting: sparse.csr_array) -> np.ndarray:
    """Which patches are object, given how each leans (above 0 for object). Patch 0 never is."""
    count = len(leanings)
    # A patch that leans harder than all of its borders could hold is settled, and only pulls on the rest.
    settled = np.zeros(count)
    settled[0] = -1
    for _ in range(4):
        pulled = leanings + parting @ settled
        settled += np.sign(pulled) * ((settled == 0) & (np.abs(pulled) >= parting @ (settled == 0)))
    free = np.flatnonzero(settled == 0)
    found = settled > 0
    if not len(free):
        return found
    pulled = (leanings + parting @ settled)[free]
    source, sink = len(free), len(free) + 1
    links, patches = parting[free][:, free].tocoo(), np.arange(len(free))
    starts = np.r_[links.row, np.where(pulled > 0, source, patches)]
    ends = np.r_[links.col, np.where(pulled > 0, patches, sink)]
    capacities = np.ceil(np.minimum(np.r_[links.data, np.abs(pulled)], 1e4) * _UNITS).astype(np.int32)
    graph = sparse.csr_array(
        (capacities, (starts.astype(np.int32), ends.astype(np.int32))), (sink + 1, sink + 1)
    )
    spare = (graph - csgraph.maximum_flow(graph, source, sink).flow) > 0
    reached = csgraph.breadth_first_order(spare, source, return_predecessors=False)
    found[free[reached[reached < source]]] = True
    return found
