"""Neighbour-joining trees of classes, and dendrograms of objects."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

LINKAGES = ("ward", "average", "complete")
_MOST_SUGGESTED = 12


class Tree(NamedTuple):
    """The tips lie in rows 0, 1, 2 and so on. A branch is a path of (distance from the root, row)."""

    tips: list[str]
    depths: list[float]
    branches: list[np.ndarray]
    newick: str
    respelt: dict[str, str]  # the names that Newick cannot hold as they are


def joined_tree(distances: np.ndarray, names: Sequence[str], root: str | None = None) -> Tree:
    """Join three or more neighbours (Saitou and Nei 1987), and root on `root` or at the midpoint."""
    from skbio import DistanceMatrix
    from skbio.tree import nj

    tree = nj(DistanceMatrix(np.where(np.eye(len(names)), 0, distances), list(names)))
    if root is not None:
        tree = tree.root_at(tree.find(root), above=True)
    elif any(node.length for node in tree.traverse()):
        tree = tree.root_at_midpoint()
    depths, rows = {id(tree): 0.0}, {}
    for node in tree.preorder():
        node.children.sort(key=lambda child: (child.count(tips=True), child.name or ""))
        depths |= {id(child): depths[id(node)] + child.length for child in node.children}
    tips = list(tree.tips())
    rows = {id(tip): float(row) for row, tip in enumerate(tips)}
    branches = []
    for node in tree.non_tips(include_self=True):
        depth = depths[id(node)]
        row = rows[id(node)] = (rows[id(node.children[0])] + rows[id(node.children[-1])]) / 2
        for child in map(id, node.children):
            branches.append(np.array([(depth, row), (depth, rows[child]), (depths[child], rows[child])]))
    spelt = _newick_names(names)
    texts: dict[int, str] = {}
    for node in tree.postorder():
        text = (
            spelt[node.name] if node.is_tip() else f"({','.join(texts[id(each)] for each in node.children)})"
        )
        texts[id(node)] = text + ("" if node is tree else f":{float(node.length)!r}")
    respelt = {name: text for name, text in spelt.items() if text != name}
    order = [tip.name for tip in tips]
    return Tree(order, [depths[id(tip)] for tip in tips], branches, f"{texts[id(tree)]};\n", respelt)


def _newick_names(names: Sequence[str]) -> dict[str, str]:
    """Newick writes a space as an underscore. Quotes, which some readers keep, are only for its own signs."""
    plain = {name: name.replace(" ", "_") for name in names}
    return {
        name: "'" + name.replace("'", "''") + "'"
        if re.search(r"[\s()\[\]':;,]", text) or (text != name and list(plain.values()).count(text) > 1)
        else text
        for name, text in plain.items()
    }


@dataclass(frozen=True)
class Dendrogram:
    merges: np.ndarray  # scipy's linkage matrix
    order: np.ndarray  # the objects as the leaves lie

    @classmethod
    def of(cls, distances: np.ndarray, linkage: str = "ward") -> "Dendrogram":
        from scipy.cluster import hierarchy
        from scipy.spatial.distance import squareform

        merges = hierarchy.linkage(squareform(distances, checks=False), linkage)
        return cls(merges, hierarchy.leaves_list(merges))

    @property
    def heights(self) -> np.ndarray:
        return self.merges[:, 2]

    def cut(self, groups: int) -> np.ndarray:
        """Each object's group, numbered from 0 as the leaves lie. Equal heights can make fewer groups."""
        from scipy.cluster.hierarchy import fcluster

        along = fcluster(self.merges, self.height_for(groups), "distance")[self.order]
        codes = np.empty(len(along), int)
        codes[self.order] = np.r_[0, (np.diff(along) != 0).cumsum()]
        return codes

    def height_for(self, groups: int) -> float:
        """Halfway between the last merge that is made and the first that is not."""
        steps = np.r_[0, self.heights, 1.05 * self.heights[-1]]
        made = max(len(self.order) - groups, 0)
        return float(steps[made : made + 2].mean())

    def groups_at(self, height: float) -> int:
        return int((self.heights > height).sum()) + 1

    def suggested(self, distances: np.ndarray) -> int:
        """The number of groups with the widest mean silhouette (Rousseeuw 1987)."""
        from sklearn.metrics import silhouette_score

        cuts = [self.cut(groups) for groups in range(2, min(_MOST_SUGGESTED + 1, len(self.order)))]
        widths = {
            int(codes.max()) + 1: silhouette_score(distances, codes, metric="precomputed")
            for codes in cuts
            if codes.any()
        }
        return max(widths, key=widths.__getitem__, default=1)

    def brackets(self) -> tuple[np.ndarray, np.ndarray]:
        """For each merge, the four (height, row) corners of its bracket, and an object beneath it."""
        count = len(self.order)
        rows, heights = np.zeros(2 * count - 1), np.r_[np.zeros(count), self.heights]
        rows[self.order] = np.arange(count)
        beneath, children = np.arange(2 * count - 1), self.merges[:, :2].astype(int)
        for node, (left, right) in enumerate(children.tolist(), count):
            rows[node], beneath[node] = (rows[left] + rows[right]) / 2, beneath[left]
        left, right = children.T
        across = np.column_stack([heights[left], self.heights, self.heights, heights[right]])
        return np.stack([across, rows[np.column_stack([left, left, right, right])]], axis=2), beneath[count:]
