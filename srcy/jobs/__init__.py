"""Parsing files to files, for the command line and for a cluster's workers."""
