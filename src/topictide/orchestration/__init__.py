"""The workspace's Prefect server, its schedules, and the liveness of runs."""
