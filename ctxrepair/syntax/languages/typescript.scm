(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(type_alias_declaration name: (_) @name value: (_) @aliased) @class @alias
(internal_module name: (_) @name) @namespace

; The signatures of an overloaded function are not methods; those that others must implement are.
(interface_body (method_signature name: (_) @name) @method)
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function) @method
(variable_declarator
  name: (identifier) @name
  value: [(satisfies_expression . (parenthesized_expression [(arrow_function) (function_expression)] @function))
          (as_expression . (parenthesized_expression [(arrow_function) (function_expression)] @function))]) @method

(public_field_definition name: (_) @name type: (_ (_) @type)) @field
(public_field_definition name: (_) @name !type value: (_)? @value) @field
(interface_body (property_signature name: (_) @name type: (_ (_) @type)) @field)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_ (_) @type)) @field
(type_alias_declaration value: (object_type (property_signature name: (_) @name type: (_ (_) @type)) @field))
(enum_body [(property_identifier) @name @field (enum_assignment name: (_) @name) @field])

; References

(extends_clause value: (_) @super)
(implements_clause (_) @super)
(extends_type_clause type: (_) @super)
(type_alias_declaration
  value: [(type_identifier) @super (generic_type) @super
          (intersection_type [(type_identifier) (generic_type)] @super)
          (union_type [(type_identifier) @super (union_type (type_identifier) @super)])])

(_ parameters: (_ (required_parameter pattern: (identifier) @name type: (type_annotation (_) @type)?) @variable)) @within
(required_parameter
  pattern: (object_pattern (shorthand_property_identifier_pattern) @name @variable) type: (_ (_) @whole_type))
(_ parameters: (_ (optional_parameter pattern: (identifier) @name type: (type_annotation (_) @type)?) @variable)) @within
(variable_declarator name: (identifier) @name type: (_ (_) @type)) @variable
