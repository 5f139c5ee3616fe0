"""A language server for HLSL. Every module of this package is internal."""

__version__ = "0.1.0"
