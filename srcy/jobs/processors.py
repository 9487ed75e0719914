"""How many processors this process may use."""

import math
import os
from contextlib import suppress
from pathlib import Path


def usable_processors(root: Path = Path("/")) -> int:
    """The processors that this process may use, by its affinity mask and its control groups'
    quotas."""
    counts = [len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()]
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            # Version 2 has one hierarchy, whose line names no controller.
            names = ["cpu.cfs_quota_us", "cpu.cfs_period_us"] if controllers else ["cpu.max"]
            top, group = root / "sys/fs/cgroup" / controllers, Path(path.lstrip("/"))
            for folder in (top / level for level in (group, *group.parents)):
                with suppress(OSError, ValueError):  # with no limit, the quota is "max" or -1
                    quota, period = " ".join((folder / x).read_text() for x in names).split()
                    counts.append(math.ceil(int(quota) / int(period)))
    return min((count for count in counts if count and count > 0), default=1)
