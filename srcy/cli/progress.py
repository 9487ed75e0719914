"""A progress bar that costs a short job nothing."""

import sys
import time
from typing import Any, Self

# Seconds before it appears.
DELAY = 1.0


class Bar:
    """A tqdm progress bar, with these `options`. tqdm is slow to import, so that is put off."""

    def __init__(self, shown: bool = True, **options: Any) -> None:
        self._options, self._count = options, 0
        self._bar: Any = None
        self._due = time.monotonic() + DELAY if shown and sys.stderr.isatty() else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def update(self, count: int, note: str = "") -> None:
        self._count += count
        if self._due is not None and time.monotonic() >= self._due:
            from tqdm import tqdm

            self._due, count = None, 0
            self._bar = tqdm(initial=self._count, leave=False, miniters=0, **self._options)
        if self._bar is not None:
            self._bar.postfix = note or self._bar.postfix
            self._bar.update(count)
