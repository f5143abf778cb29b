"""The web app: pages that are drawn on the server, from the services that the command line uses."""
