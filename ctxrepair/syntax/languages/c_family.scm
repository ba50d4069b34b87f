; What C and C++ have in common. A prototype has no body, and is not a method.

(comment) @comment

(function_definition
  type: (_)? @returns
  declarator: [
    (function_declarator declarator: (_) @name parameters: (_) @parameters)
    (pointer_declarator
      declarator: [
        (function_declarator declarator: (_) @name parameters: (_) @parameters)
        (pointer_declarator (function_declarator declarator: (_) @name parameters: (_) @parameters))])]
  body: (_)) @method

; References

(declaration
  type: (_) @type
  declarator: [
    (identifier) @name
    (pointer_declarator declarator: (identifier) @name)
    (array_declarator declarator: (identifier) @name)]) @variable
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name .)] value: (_) @value)) @variable

(argument_list (identifier) @name @mention)
(assignment_expression right: (identifier) @name @mention)
