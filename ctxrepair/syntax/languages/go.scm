(comment) @comment

(type_spec name: (_) @name type: [(struct_type) (interface_type) @structural]) @class
(type_spec name: (_) @name type: (_) @underlying (#not-match? @underlying "^(struct|interface)\\b")) @class @alias
(type_alias name: (_) @name type: (_) @super) @class @alias

(function_declaration name: (_) @name result: (_)? @returns) @method
(method_declaration
  receiver: (_ (parameter_declaration name: (_)? @self type: (_) @owner))
  name: (_) @name
  result: (_)? @returns) @method
(type_spec type: (interface_type (method_elem name: (_) @name result: (_)? @returns) @method))
(source_file (var_declaration (var_spec name: (_) @name value: (_ . (func_literal) @function)) @method))

(import_spec) @import
(type_spec type: (struct_type (_ (field_declaration name: (_) @name type: (_) @type) @field)))
(var_spec name: (identifier) @name type: (_)? @type value: (_)? @value) @variable @declares
(const_spec name: (identifier) @name type: (_)? @type) @variable @declares

; References

(package_clause (_) @package)

; An embedded type lends its methods, as a superclass does.
(type_spec type: (struct_type (_ (field_declaration !name type: (_) @super))))
(type_spec type: (interface_type (type_elem (_) @super)))

(short_var_declaration left: (_ . (identifier) @name) right: (_ . (_) @value)) @variable
(short_var_declaration left: (_ (_) . (identifier) @name @variable))
(range_clause left: (_ . (identifier) @name @variable))
(range_clause left: (_ (_) . (identifier) @name @variable) right: (_) @each)
(func_literal parameters: (_ (parameter_declaration name: (_) @name type: (_) @type) @variable))

(call_expression function: (identifier) @name) @call
; The grammar cannot tell `Convert[int](x)` from a conversion to a generic type, or from an indexed function.
(type_conversion_expression type: (generic_type type: (type_identifier) @name)) @call
(type_conversion_expression type: (generic_type type: (qualified_type package: (_) @receiver name: (_) @name))) @call
(call_expression
  function: (index_expression
    operand: [(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)])) @call
(call_expression function: (selector_expression operand: (_) @receiver field: (_) @name)) @call
(argument_list [(identifier) @name (selector_expression operand: (_) @receiver field: (_) @name)] @mention)
