"""The compiled grammar."""

from typing import Final

from tree_sitter import Language

from hlsl_ls.syntax import _binding

LANGUAGE: Final = Language(_binding.language())
