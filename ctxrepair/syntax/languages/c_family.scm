; What C and C++ have in common. A prototype has no body, and is not a method.
; A declarator is told by its fields and not by its type, since a choice of types is slow to compile:
; one with `parameters` is a function's, one with a `value` is initialised, any other is a pointer or an array.

(comment) @comment

(function_definition
  type: (_)? @returns
  declarator: [
    (_ declarator: (_) @name parameters: (_) @parameters)
    (_ !parameters
      declarator: [
        (_ declarator: (_) @name parameters: (_) @parameters)
        (_ !parameters declarator: (_ declarator: (_) @name parameters: (_) @parameters))])]
  body: (_)) @method

(declaration
  declarator: [
    (_ declarator: (identifier) @name parameters: (_) @parameters)
    (_ (_ declarator: (identifier) @name parameters: (_) @parameters))]) @prototype

(type_definition type: (struct_specifier !name body: (_)) declarator: (type_identifier) @name) @class
(type_definition type: (enum_specifier !name body: (_)) declarator: (type_identifier) @name) @class @unscoped
(type_definition
  type: [(type_identifier) @super (struct_specifier name: (_) @super) (primitive_type) (sized_type_specifier)]
  declarator: [(type_identifier) @name (pointer_declarator (type_identifier) @name)]) @class @alias
((enum_specifier name: (_) @name body: (_)) @class @unscoped (#not-match? @class "^enum\\s+(class|struct)\\b"))

(enumerator name: (_) @name) @field
[(preproc_def name: (_) @name) (preproc_function_def name: (_) @name)] @variable @declares
(field_declaration
  type: (_) @type
  declarator: [(field_identifier) @name (_ !parameters declarator: (field_identifier) @name)]) @field
(declaration
  type: (_) @type
  declarator: [(identifier) @name (_ !parameters !value declarator: (identifier) @name)]) @variable @declares
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name .)] value: (_) @value)) @variable @declares

; References

(argument_list (identifier) @name @mention)
(assignment_expression right: (identifier) @name @mention)
