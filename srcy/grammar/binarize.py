r"""Head binarisation and its inverse.

The head takes its left siblings, nearest first, and then its right siblings. Every node but the
last is temporary (*), and is the head child of the next. A unary chain becomes one node.

          SBAR                       "SBAR S"
           |                            |
           S                            VP
           |                           /  \
           VP                       VP*    PP
       /  /  \  \                  /   \
    ADVP VB  NP  PP             VP*     NP
                               /   \
                            ADVP    VB

A binarised tree is held as its nodes in post-order, which is also the order in which a
shift-reduce parser builds them: each node is one step.
"""

from collections.abc import Iterable, Sequence

from srcy.grammar.actions import ShiftReduce, Step
from srcy.grammar.clean import base_label
from srcy.grammar.heads import HeadRules
from srcy.tree import TOP, Tree

# Looking a member up on its enum would cost as much as the rest of a step.
_SHIFT, _UNARY, _LEFT, _RIGHT, _LEFT_TEMP, _RIGHT_TEMP, _FINISH = ShiftReduce
_WORD: Step = (_SHIFT, "")


def binarize(tree: Tree, head_rules: HeadRules) -> list[Step]:
    """The nodes of the binarised tree in post-order, with base labels."""
    steps: list[Step] = []
    agenda: list[Tree | Step] = [tree]  # what is still to be emitted, last first
    while agenda:
        node = agenda.pop()
        if not isinstance(node, Tree):
            steps.append(node)
            continue

        if len(node.children) == 1:
            chain = []
            while len(node.children) == 1:
                chain.append(base_label(node.label))
                node = node.children[0]
            agenda.append((_UNARY, " ".join(chain)))

        children = node.children
        if not children:
            steps.append(_WORD)
            continue

        label = base_label(node.label)
        head = head_rules.head_child(
            label,
            [base_label(child.label) if child.children else child.label for child in children],
        )
        last = len(children) - 1
        for index in range(last, head, -1):
            agenda.append((_LEFT if index == last else _LEFT_TEMP, label))
            agenda.append(children[index])
        for index in range(head):
            agenda.append((_RIGHT if index == 0 and head == last else _RIGHT_TEMP, label))
        agenda.extend(children[head::-1])
    return steps


def unbinarize(steps: Iterable[Step], words: Sequence[str], tags: Sequence[str]) -> Tree:
    """The tree that a legal sequence of steps builds over the words. FINISH may be left off.

    The children of a temporary node pass to its parent, whatever its label. So do those of a TOP
    node, unless it is the root and has several.
    """
    # An item on the parser's stack is a run of `nodes`: one tree, or the children that a temporary
    # node has so far. Joining two neighbouring runs is free, which keeps the whole linear.
    nodes: list[Tree] = []
    run_starts: list[int] = []
    shifted = 0
    for action, label in steps:
        if action == _SHIFT:
            run_starts.append(len(nodes))
            nodes.append(Tree(tags[shifted], (), shifted, shifted + 1, words[shifted]))
            shifted += 1
        elif action == _UNARY:
            first = run_starts[-1]
            start = nodes[first].start
            for link in reversed(label.split(" ")):
                if link != TOP:
                    nodes[first:] = (Tree(link, tuple(nodes[first:]), start, shifted),)
        elif action != _FINISH:
            run_starts.pop()
            if action < _LEFT_TEMP and label != TOP:
                first = run_starts[-1]
                nodes[first:] = (Tree(label, tuple(nodes[first:]), nodes[first].start, shifted),)
    return nodes[0] if len(nodes) == 1 else Tree(TOP, tuple(nodes), 0, shifted)
