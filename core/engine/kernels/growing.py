"""Growing nodes: count a node, search its columns, divide it, and go on with its children."""

from typing import NamedTuple

from splitlens.core.engine.compiling import kernel
from splitlens.core.engine.kernels.dividing import assign_rows, share_out
from splitlens.core.engine.kernels.pointers import ahead, bare
from splitlens.core.engine.kernels.searching import count_node, search_node
from splitlens.core.engine.kernels.state import Array, Scratch, Task
from splitlens.core.trees.nodes import SplitKind, Stop

_NONE, _CATEGORIES, _OPEN = int(SplitKind.NONE), int(SplitKind.CATEGORIES), int(Stop.OPEN)


class Turn(NamedTuple):
    """What one call is to do. The nodes from `size` up to `room` are all zeros, and this thread's to fill."""

    fresh: int  # the nodes from here up to `size` have rows and a place in the keys, but are not searched
    size: int
    room: int
    waiting: int  # how many searched nodes are on the stack
    budget: int  # the rows to divide
    floor: float  # no node is divided whose bottleneck is lower


@kernel
def grow_nodes(
    shared: Task, own: Scratch, found: Array, nodes: Array, searches: Array, turn: Turn
) -> tuple[int, int, int]:
    """Grow depth first, until the budget or the room is used up. Every node that it makes is searched.

    Returns the new `size` and `waiting`, and the number of routes.
    """
    task, scratch = bare(shared), bare(own)
    fresh, size, room, waiting, budget, floor = turn
    routes, parent = 0, -1
    while True:
        unfinished = False
        for index in range(fresh, size):
            count_node(task, nodes[index], searches[index], ahead(task.counts, index * task.classes))
            unfinished |= nodes[index].stop == _OPEN
        if unfinished and parent >= 0:
            share_out(task, scratch, nodes[parent], searches[parent], 0, task.columns, nodes[parent].feature)
        for index in range(fresh, size):
            node, search = nodes[index], searches[index]
            if node.stop == _OPEN:
                node.route_start = routes
                search_node(task, scratch, found[0], node, search, ahead(task.counts, index * task.classes))
                routes += node.route_count
            if node.kind != _NONE and search.bottleneck >= floor:
                scratch.stack[waiting] = index
                waiting += 1
        if waiting == 0 or budget <= 0:
            return size, waiting, routes
        parent = scratch.stack[waiting - 1]
        node, search = nodes[parent], searches[parent]
        # There is room for twice as many routes as rows, and a node's children have at most one for each of its rows.
        if size + node.child_count > room or routes > task.rows:
            return size, waiting, routes

        assign_rows(task, scratch, node, search)
        # A threshold with no blanks before it has left its own column in order.
        if node.kind == _CATEGORIES or scratch.sizes[0] != search.position:
            share_out(task, scratch, node, search, node.feature, node.feature + 1, -1)
        start, node.first_child, search.divided = search.start, size, 1
        for branch in range(node.child_count):
            child, child_search = nodes[size + branch], searches[size + branch]
            child.parent, child.depth, child.rows = parent, node.depth + 1, scratch.sizes[branch]
            child.feature, child.rival = -1, -1
            child_search.start, child_search.source, child_search.bottleneck = start, node.feature, search.bottleneck
            start += child.rows
        fresh, size, waiting, budget = size, size + node.child_count, waiting - 1, budget - node.rows - 16
