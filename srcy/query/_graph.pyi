from srcy.sentence import Sentence

OUTER: str

class Graph:
    def __init__(self, layer: str | None) -> None: ...
    def depth(self, sentence: Sentence) -> int: ...
