"""The trees that function tags are learned from."""

from dataclasses import dataclass, field

from srcy.grammar.labels import function_tags
from srcy.tree import Tree
from srcy.tree._flat import FlatTree, flattened


@dataclass
class TaggedTreebank:
    """One treebank's trees. `tags` is set only if it has function tags, and only then is it
    used."""

    weight: float
    trees: list[FlatTree] = field(default_factory=list)
    tags: set[str] = field(default_factory=set)  # parts of speech, in trees with function tags

    def add(self, tree: Tree) -> None:
        self.trees.append(flat := flattened(tree))
        if any(map(function_tags, flat.labels)):
            self.tags.update(node.label for node in tree.walk() if node.word is not None)
