(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(internal_module name: (_) @name) @namespace

; The signatures of an overloaded function are not methods; those that others must implement are.
(interface_body (method_signature name: (_) @name) @method)
(abstract_method_signature name: (_) @name) @method
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function) @method

; References

(extends_clause value: (_) @super)
(implements_clause (_) @super)
(extends_type_clause type: (_) @super)

(public_field_definition name: (_) @name type: (_ (_) @type)) @field
(public_field_definition name: (_) @name !type value: (_)? @value) @field
(interface_body (property_signature name: (_) @name type: (_ (_) @type)) @field)
(required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_ (_) @type)) @field
(required_parameter pattern: (identifier) @name type: (type_annotation (_) @type)?) @variable
(variable_declarator name: (identifier) @name type: (_ (_) @type)) @variable
