"""Builds the parser, the one part that is written in C, and puts `queries/` inside the package."""

from setuptools import Extension, find_packages, setup

GRAMMAR = "hlsl_ls/syntax/grammar"

setup(
    packages=[*find_packages(include=["hlsl_ls*"]), "hlsl_ls.queries"],
    package_dir={"hlsl_ls.queries": "queries"},
    include_package_data=False,
    package_data={"": ["*.scm", "*.json", "*.pyi", "*.hlsl", "*.hlsli", "py.typed"], "hlsl_ls": ["include/**/*"]},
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
