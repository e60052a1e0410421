"""Searches over the transitions of a model."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .arrays import Bools, Ints, offsets_of


class Graph:
    """Directed edges `source[i] → target[i]` among `size` nodes.

    The searches are plain loops: unlike a vectorised search, they stay linear on a long corridor.
    """

    def __init__(self, size: int, source: Ints, target: Ints) -> None:
        self.size = size
        self._offsets = offsets_of(np.bincount(source, minlength=size)).data
        self._targets = target[np.argsort(source, kind="stable")].data

    def distances(self, origins: Bools) -> Ints:
        """The fewest edges from any origin to each node, or −1 if there is no path."""
        distance: list[int] = (origins.astype(int) - 1).tolist()
        self._spread(np.flatnonzero(origins).tolist(), distance)
        return np.array(distance)

    def layers(self, roots: Iterable[int]) -> tuple[Ints, list[int]]:
        """Search from each root not yet found, numbering the layers on from the search before.

        Returns the layer of each node and the last layer of each search.
        """
        layer, deepest = [-1] * self.size, [-1]
        for node in roots:
            if layer[node] < 0:
                layer[node] = deepest[-1] + 1
                deepest.append(layer[self._spread([node], layer)])
        return np.array(layer), deepest[1:]

    def finishing_order(self) -> list[int]:
        """The nodes in the order in which a depth-first search is done with them."""
        order, seen = [], [False] * self.size
        stack = [(-1, iter(range(self.size)))]
        while stack:
            node = next((n for n in stack[-1][1] if not seen[n]), None)
            if node is None:
                order.append(stack.pop()[0])
            else:
                seen[node] = True
                neighbours = self._targets[self._offsets[node] : self._offsets[node + 1]]
                stack.append((node, iter(neighbours)))
        return order[:-1]

    def _spread(self, queue: list[int], distance: list[int]) -> int:
        """Fill in the distances beyond the queue and return the last node found."""
        offsets, targets, node = self._offsets, self._targets, -1
        for node in queue:
            further = distance[node] + 1
            for neighbour in targets[offsets[node] : offsets[node + 1]]:
                if distance[neighbour] < 0:
                    distance[neighbour] = further
                    queue.append(neighbour)
        return node


def reachable(origins: Bools, source: Ints, target: Ints) -> Bools:
    """The nodes that a path of edges `source → target` can reach from the origins."""
    if origins.all() or not origins.any():
        return origins
    return Graph(len(origins), source, target).distances(origins) >= 0


def components(size: int, source: Ints, target: Ints) -> Ints:
    """A label for each node, shared by nodes that can reach each other (Kosaraju's method)."""
    roots = reversed(Graph(size, source, target).finishing_order())
    layer, deepest = Graph(size, target, source).layers(roots)
    return np.searchsorted(deepest, layer)
