"""HLSL's grammar, the typed nodes made from its trees, and syntax errors in words."""
