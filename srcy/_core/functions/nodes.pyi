LINKS: tuple[str, ...]
VALUES: tuple[str, ...]
N_CLASSES: int
CLASS_BITS: int

def word_key(text: str) -> int: ...
