"""Telling people what happened: what is worth an alert, what it says, and how it reaches a channel."""
