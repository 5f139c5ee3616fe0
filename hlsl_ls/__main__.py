"""`python -m hlsl_ls` is the `hlsl-ls` command."""

import sys

from hlsl_ls.cli.main import main

sys.exit(main())
