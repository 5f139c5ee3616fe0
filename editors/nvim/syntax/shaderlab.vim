" C's rules are close enough wherever tree-sitter does not highlight.
runtime! syntax/c.vim
