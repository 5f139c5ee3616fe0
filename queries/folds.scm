[
  (block)
  (declaration_list)
  (enumerator_list)
  (initializer_list)
  (state_block)
  (parameter_list)
  (argument_list)
  (directive_text)
  (comment)
] @fold
