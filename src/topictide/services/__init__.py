"""The use cases, each written once, for the command line, the flows, the web app and Python."""
