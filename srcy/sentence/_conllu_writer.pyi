from typing import final

from ._serializer import Serializer

@final
class Conllu(Serializer): ...

@final
class Lines(Serializer): ...
