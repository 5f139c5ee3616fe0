"""What a file is compiled with, and the command lines that say so."""
