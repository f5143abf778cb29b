"""Crawling: from a source's address to documents, with no access to the workspace."""
