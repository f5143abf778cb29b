"""Joining the trackers to the store: matching, adding, marking and explaining watches."""
