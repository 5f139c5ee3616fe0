"""Completion: which spot the cursor is in, and what fits there."""
