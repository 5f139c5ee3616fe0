"""Entry points, and the checks that look across a whole program."""

from hlsl_ls.sema.entries.program import check_program, find_entries

__all__ = ["check_program", "find_entries"]
