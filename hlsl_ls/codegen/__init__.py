"""Turns the typed tree into alloca-form IR, which is also the LLVM view."""
