"""Integer arithmetic where C's differs from Python's."""


def truncated_quotient(left: int, right: int) -> int:
    """Rounds toward zero."""
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)
