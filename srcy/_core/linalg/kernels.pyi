INSTRUCTIONS: str
AVAILABLE: tuple[str, ...]

def allowed_features() -> int: ...
