"""Running the flows: the workspace's Prefect server, the schedules, and the state of each flow run."""
