from typing import final

def expanded(packed: str) -> bytes: ...

@final
class KnownLemmas:
    def __init__(
        self,
        lemmas: list[str],
        irregular: list[str],
        paradigms: list[tuple[int, bool, list[list[str]]]],
    ) -> None: ...
