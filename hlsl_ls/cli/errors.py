"""A mistake in how the command was called."""


class WrongCall(Exception):
    """The message is printed, and the exit status is 2."""
