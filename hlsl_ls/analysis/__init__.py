"""A translation unit cut into pieces, each analysed once for as long as what it depends on stays the same."""
