"""Scoring methods and trackers, by labels or without them. Nothing here reads a file or a database."""
