"""The rows of every intrinsic function and method, in the notation of `rows.py`."""
