from collections.abc import Sequence

from srcy.tokens import ExtraRow

def word_rows(
    columns: tuple[Sequence[str] | Sequence[int] | None, ...], extra_rows: Sequence[ExtraRow]
) -> str: ...
def surface_layout(
    text: str, spans: list[int], words: list[str], misc: list[str] | None, space_after: bool
) -> tuple[str, list[str], list[str], list[ExtraRow]]: ...
