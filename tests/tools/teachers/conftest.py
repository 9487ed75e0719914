import sys
from pathlib import Path

# The recipes import `labeller` and `languages` as the scripts in tools/ do.
sys.path.append(str(Path(__file__).parents[3] / "tools"))
