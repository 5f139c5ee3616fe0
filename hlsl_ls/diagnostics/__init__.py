"""Each diagnostic rule, declared once, in a file per topic."""
