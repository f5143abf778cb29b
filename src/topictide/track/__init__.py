"""From sample stories to the documents that match them."""
