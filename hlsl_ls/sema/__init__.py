"""Names, types and the rules of the language."""
