"""Builds the parser, the one part of the package that is written in C."""

from setuptools import Extension, setup

GRAMMAR = "hlsl_ls/syntax/grammar"

setup(
    ext_modules=[
        Extension(
            "hlsl_ls.syntax._binding",
            sources=[f"{GRAMMAR}/binding.c", f"{GRAMMAR}/src/parser.c", f"{GRAMMAR}/src/scanner.c"],
            include_dirs=[f"{GRAMMAR}/src"],
            define_macros=[("Py_LIMITED_API", "0x030B0000"), ("TREE_SITTER_HIDE_SYMBOLS", None)],
            py_limited_api=True,
        )
    ],
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
