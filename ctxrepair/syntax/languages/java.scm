[(line_comment) (block_comment)] @comment

(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(annotation_type_declaration name: (_) @name) @class
(enum_constant name: (_) @name body: (_) @class @continues)
(object_creation_expression type: (_) @name @super (class_body) @class)

(method_declaration type: (_) @returns name: (_) @name parameters: (_) @parameters) @method
(constructor_declaration name: (_) @name parameters: (_) @parameters) @constructor
(record_declaration
  parameters: (_) @parameters
  body: (_ (compact_constructor_declaration name: (_) @name) @constructor))

(import_declaration) @import
(field_declaration type: (_) @type declarator: (_ name: (_) @name)) @field
(constant_declaration type: (_) @type declarator: (_ name: (_) @name)) @field
(record_declaration parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @field))
(enum_declaration name: (_) @type body: (_ (enum_constant name: (_) @name) @field))
(annotation_type_element_declaration name: (_) @name) @field

; References

(package_declaration [(identifier) (scoped_identifier)] @package)

(superclass (_) @super)
(super_interfaces (type_list (_) @super))
(extends_interfaces (type_list (_) @super))

(local_variable_declaration type: (_) @type (#not-eq? @type "var") declarator: (_ name: (_) @name) @variable)
(local_variable_declaration
  type: (type_identifier) @keyword (#eq? @keyword "var")
  declarator: (_ name: (_) @name value: (_) @value) @variable)
(enhanced_for_statement type: (_) @type name: (_) @name @variable value: (_) @each)
(resource type: (_) @type name: (_) @name) @variable
(catch_formal_parameter (catch_type) @type name: (_) @name) @variable
(instanceof_expression right: (_) @type name: (_) @name @variable)
(type_pattern . (_) @type (identifier) @name .) @variable
(record_pattern_component . (_) @type (identifier) @name .) @variable
(lambda_expression parameters: (identifier) @name @variable) @within
((method_invocation
   object: (_) @each
   name: (_) @way
   arguments: (_ . (lambda_expression parameters: (identifier) @name @variable) @within))
 (#any-of? @way "forEach" "filter" "map" "flatMap" "anyMatch" "allMatch" "noneMatch" "ifPresent" "removeIf"))
(lambda_expression parameters: (inferred_parameters (identifier) @name @variable)) @within
(lambda_expression parameters: (_ (formal_parameter type: (_) @type name: (_) @name) @variable)) @within

(method_invocation !object name: (_) @name arguments: (_) @arguments) @call
(method_invocation object: (_) @receiver name: (_) @name arguments: (_) @arguments) @call
(method_reference . (_) @receiver (identifier) @name .) @call
(method_reference . (_) @name "new") @new
(object_creation_expression type: (_) @name arguments: (_) @arguments) @new
(explicit_constructor_invocation constructor: (_) @name arguments: (_) @arguments) @new
