from typing import final

from ._serializer import Serializer

@final
class Json(Serializer): ...

def json_text(value: object) -> str: ...
