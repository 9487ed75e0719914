"""A slow, accurate parser that labels text for srcy's models to learn from.

Only `network`, `integers`, `batches`, `chart`, `model` and `training` need PyTorch. Joining
stand-off labels to their text does not.
"""
