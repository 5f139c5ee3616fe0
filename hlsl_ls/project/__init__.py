"""Which flags a file is compiled with: config files, variants, inference and include lookup."""
