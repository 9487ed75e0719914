"""Names for the array types of the model and the trainer."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# float32, except in gradient checks.
Floats = NDArray[np.floating[Any]]
Ids = NDArray[np.int32]
Array = NDArray[Any]
