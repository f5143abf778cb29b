"""From sites and files to documents."""
