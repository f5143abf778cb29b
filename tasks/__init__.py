"""Prefect tasks: one thin, coarse step each."""
