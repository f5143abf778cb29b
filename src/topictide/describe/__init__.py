"""From a topic's documents to its title, keywords and summary."""
