"""Turns calls of intrinsics and of objects' methods into `dx.op` operations."""

from hlsl_ls.dxil.intrinsics.checks import check_operands
from hlsl_ls.dxil.intrinsics.dispatch import lower_call

__all__ = ["check_operands", "lower_call"]
