[
  (translation_unit)
  (namespace_definition)
  (template_declaration)
  (struct_specifier)
  (function_declaration)
  (for_statement)
  (block)
] @local.scope

(parameter declarator: (declarator name: (identifier) @local.definition.parameter))
(variable_declaration declarator: (declarator name: (identifier) @local.definition.var))
(type_definition declarator: (declarator name: (identifier) @local.definition.type))
(alias_declaration name: (identifier) @local.definition.type)
(type_parameter name: (identifier) @local.definition.type)
(value_parameter name: (identifier) @local.definition.constant)
(enumerator name: (identifier) @local.definition.constant)
(macro_name) @local.definition.macro

((function_declaration name: (identifier) @local.definition.function)
  (#set! definition.function.scope "parent"))

((struct_specifier name: (identifier) @local.definition.type body: (_))
  (#set! definition.type.scope "parent"))

(identifier) @local.reference
