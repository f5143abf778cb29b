"""What ships beside the code: the sample site, word lists, an example configuration."""
