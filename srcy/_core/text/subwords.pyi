FIRST: str
LATER: str
