"""A module for each family of methods. A handler converts, asks `ide`, and converts back."""

from hlsl_ls.server.handlers import actions, decorations, lifecycle, navigation, previews, sync, typing_help

__all__ = ["actions", "decorations", "lifecycle", "navigation", "previews", "sync", "typing_help"]
