"""Starting, finding and stopping a workspace's Prefect server, which runs in a process of its own."""
