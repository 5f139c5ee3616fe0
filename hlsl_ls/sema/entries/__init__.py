"""Entry points, and the checks that look across a whole program."""
