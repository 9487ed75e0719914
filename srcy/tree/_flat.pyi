from typing import final

from .node import Tree

@final
class FlatTree:
    phrases: bytes
    labels: tuple[str, ...]
    confidences: list[float] | None
    rules: str | None
    def build(self) -> Tree: ...
    def to_brackets(self) -> str: ...

def flattened(tree: Tree) -> FlatTree: ...
