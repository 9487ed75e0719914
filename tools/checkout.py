"""Keeps a copy of the checkout, to build in."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def mirror(copy: Path, listing: Path) -> None:
    """Copies what git does not ignore. `listing` remembers it, so that deleted files go too.

    Unchanged files keep their times, so that they are not compiled again.
    """
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    listed = subprocess.check_output(command, cwd=ROOT, text=True).split("\0")
    names = {name for name in listed if (ROOT / name).is_file()}
    for name in set(listing.read_text().splitlines() if listing.exists() else ()) - names:
        (copy / name).unlink(missing_ok=True)
    listing.write_text("\n".join(names))
    for name in names:
        source, target = ROOT / name, copy / name
        if not target.exists() or target.read_bytes() != source.read_bytes():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
