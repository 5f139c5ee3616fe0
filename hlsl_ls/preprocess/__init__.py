"""The C preprocessor as DXC runs it, with a map from its output back to what was typed."""
