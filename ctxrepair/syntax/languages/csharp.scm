[(comment) (documentation_comment)] @comment

(class_declaration name: (_) @name) @class
(struct_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class
(record_declaration name: (_) @name) @class
(enum_declaration name: (_) @name) @class
(delegate_declaration name: (_) @name) @class @alias

(method_declaration returns: (_) @returns name: (_) @name) @method
(local_function_statement type: (_) @returns name: (_) @name) @method
(constructor_declaration name: (_) @name) @constructor
(destructor_declaration "~" @name) @method
(operator_declaration type: (_) @returns "operator" @name) @method
(conversion_operator_declaration "operator" @name type: (_) @returns) @method
(indexer_declaration type: (_) @returns "this" @name) @method

; A property is a method when it has code.
(property_declaration
  type: (_) @returns
  name: (_) @name
  [(arrow_expression_clause) (accessor_list (accessor_declaration body: (_)))]) @method

[(using_directive) (namespace_declaration) (file_scoped_namespace_declaration)] @import
(property_declaration type: (_) @type name: (_) @name) @field
(class_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @field))
(record_declaration (parameter_list (parameter type: (_) @type name: (_) @name) @field))
(enum_member_declaration name: (_) @name) @field
[(field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))
 (event_field_declaration (variable_declaration type: (_) @type (variable_declarator name: (_) @name)))] @field

; References

(namespace_declaration name: (_) @package)
(file_scoped_namespace_declaration name: (_) @package)

(base_list [(identifier) (qualified_name) (generic_name) (primary_constructor_base_type)] @super)
(parameter (modifier) @keyword type: (_) @extended (#eq? @keyword "this"))

(variable_declaration
  type: (_) @type
  (variable_declarator name: (_) @name [(object_creation_expression) (invocation_expression) (await_expression) (member_access_expression)]? @value) @variable)
(foreach_statement type: (_) @type left: (identifier) @name @variable right: (_) @each)
(declaration_pattern type: (_) @type name: (_) @name) @variable
(declaration_expression type: (_) @type name: (_) @name) @variable
(implicit_parameter) @name @variable

(invocation_expression
  function: [(identifier) @name (generic_name) @name (member_access_expression expression: _ @receiver name: (_) @name)]
  arguments: (_) @arguments) @call
(conditional_access_expression
  condition: (_) @receiver
  (invocation_expression function: (member_binding_expression name: (_) @name) arguments: (_) @arguments) @call)
(object_creation_expression type: (_) @name arguments: (_)? @arguments) @new
(variable_declaration
  type: (_) @name
  (variable_declarator (implicit_object_creation_expression (argument_list) @arguments) @new))
(constructor_initializer ["base" "this"] @name (argument_list) @arguments) @new
(argument (identifier) @name @mention .)
(member_access_expression expression: _ @receiver name: (identifier) @name) @mention
