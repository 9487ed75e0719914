"""The inside of `srcy.capi`."""
