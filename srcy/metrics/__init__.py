"""Scores of predicted sentences against gold ones, as EVALB and the official UD scorer count."""

from srcy.metrics.scoring import score

__all__ = ["score"]
