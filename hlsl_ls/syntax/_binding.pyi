def language() -> object:
    """The capsule that `tree_sitter.Language` takes."""

def recognize(stack: bytes, text: bytes, stop: int, /) -> tuple[bool, bytes, int, int, int]:
    """Takes tokens until one is rejected or starts at `stop` or later. `stack` is empty, or from an earlier call.

    Gives whether the whole text was accepted, the stack, where the next token starts, where the last token taken
    starts, and how many were taken.
    """
