from typing import final

@final
class Attribute:
    def __init__(self, column: int) -> None: ...

def same_items(values: object, copy: object) -> bool: ...
