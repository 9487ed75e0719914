from collections.abc import Iterator

from srcy.tree import Tree

def walk(tree: Tree) -> Iterator[Tree]: ...
