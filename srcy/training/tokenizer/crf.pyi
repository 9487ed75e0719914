import numpy as np
from numpy.typing import NDArray

def fit_chains(
    weights: NDArray[np.float32],
    squares: NDArray[np.float32],
    hashes: NDArray[np.uint32],
    tags: NDArray[np.uint8],
    chains: NDArray[np.int64],
    kept: NDArray[np.uint64],
    rate: float,
    scale: float,
    margin: float,
) -> None: ...
