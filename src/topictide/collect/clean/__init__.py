"""From the HTML of a page to its headline, time and main text."""
