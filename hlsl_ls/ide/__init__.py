"""Editor features: a snapshot and an offset in, plain data out."""
