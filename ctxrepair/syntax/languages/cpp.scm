(namespace_definition name: (_) @name) @namespace
(class_specifier name: [(qualified_identifier scope: (_) @owner) (type_identifier) (template_type)] @name body: (_)) @class
(struct_specifier name: [(qualified_identifier scope: (_) @owner) (type_identifier) (template_type)] @name body: (_)) @class

(function_definition
  type: (_) @returns
  declarator: (reference_declarator (function_declarator declarator: (_) @name parameters: (_) @parameters))
  body: (_)) @method
(function_definition declarator: (operator_cast) @name body: (_)) @method

; A pure virtual function is never defined, so its declaration stands for it.
(field_declaration
  type: (_) @returns
  declarator: [
    (_ declarator: (field_identifier) @name parameters: (_) @parameters)
    (_ (_ declarator: (field_identifier) @name parameters: (_) @parameters))]
  default_value: (number_literal)) @method

(using_declaration) @import

((enum_specifier name: (_) @name body: (_)) @class (#match? @class "^enum\\s+(class|struct)\\b"))
(alias_declaration name: (_) @name type: (_) @super) @class @alias
(field_declaration type: (_) @type declarator: (reference_declarator (field_identifier) @name)) @field
(field_declaration
  type: (_) @returns
  declarator: [
    (_ declarator: (field_identifier) @name parameters: (_) @parameters)
    (_ (_ declarator: (field_identifier) @name parameters: (_) @parameters))]
  !default_value) @prototype

; References

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @super)

(for_range_loop type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)] right: (_) @each) @variable

(call_expression
  function: [
    (identifier) @name
    (qualified_identifier) @name
    (template_function) @name
    (field_expression argument: (_) @receiver field: (_) @name)]
  arguments: (_) @arguments) @call
(new_expression type: (_) @name arguments: (_)? @arguments) @new
(declaration type: (_) @name declarator: (init_declarator value: [(argument_list) (initializer_list)] @arguments)) @new
(call_expression function: (identifier) @name arguments: (_) @arguments (#match? @name "^[A-Z]")) @new
(field_initializer (field_identifier) @name (argument_list) @arguments (#match? @name "^[A-Z]")) @new
