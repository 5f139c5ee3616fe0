"""The places that flags come from, a module for each."""
