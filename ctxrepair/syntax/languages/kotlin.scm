[(line_comment) (block_comment)] @comment

; A companion is not listed, so its members belong to the class through which they are called.
(class_declaration name: (_) @name) @class
(object_declaration name: (_) @name) @class
(enum_entry (identifier) @name (class_body) @class @continues)
(type_alias type: (_) @name (user_type)? @super) @class @alias
(object_literal (delegation_specifiers . (_) @name @super) (class_body) @class)

(source_file
  (function_declaration
    [(user_type) (nullable_type)] @owner
    name: (_) @name
    (function_value_parameters) @parameters
    [(user_type) (nullable_type)]? @returns) @method)
(function_declaration
  name: (_) @name (function_value_parameters) @parameters [(user_type) (nullable_type)]? @returns) @method
(primary_constructor (class_parameters) @parameters) @constructor
(secondary_constructor (function_value_parameters) @parameters) @constructor
(anonymous_initializer "init" @name) @method

; A property is a method when it has code.
(property_declaration
  (variable_declaration . (identifier) @name)
  [(getter (function_body)) (setter (function_body)) (property_delegate)]) @method

(import) @import
(class_parameter ["val" "var"] . (identifier) @name . (_) @type) @field
(enum_entry (identifier) @name) @field
(property_declaration
  (variable_declaration . (identifier) @name [(user_type) (nullable_type)]? @type) @variable) @declares

; References

(package_header (qualified_identifier) @package)

(class_declaration (delegation_specifiers (_) @super))
(object_declaration (delegation_specifiers (_) @super))
(function_declaration [(user_type) (nullable_type)] @extended name: (_))

(variable_declaration (identifier) @name [(user_type) (nullable_type)]? @type) @variable
(property_declaration (variable_declaration . (identifier) @name .) (call_expression) @value) @variable

(call_expression . (identifier) @name (value_arguments)? @arguments) @call
(call_expression . (navigation_expression . (_) @receiver (identifier) @name .) (value_arguments)? @arguments) @call
(infix_expression . (_) @receiver . (identifier) @name . (_) .) @call
(callable_reference (identifier) @name .) @call
(navigation_expression . (_) @receiver "::" (identifier) @name) @call
; A capital may start the name of a class or of a function.
(call_expression . [(identifier) (navigation_expression)] @name (value_arguments) @arguments
  (#match? @name "^([\\w.]+\\.)?[A-Z]\\w*$")) @new
(constructor_delegation_call ["this" "super"] @name (value_arguments) @arguments) @new
