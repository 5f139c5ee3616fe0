"""The LLVM view: what a printed module has on top of the functions that codegen makes."""
