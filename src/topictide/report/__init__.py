"""From measures to reports."""
