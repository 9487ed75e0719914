from .state import States

class Workspace:
    dependencies: States
    constituents: States
