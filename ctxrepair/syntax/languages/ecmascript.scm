; What JavaScript and TypeScript have in common.

(comment) @comment

(class_declaration name: (_) @name) @class
(class name: (_) @name) @class
(variable_declarator name: (identifier) @name value: (class !name) @class)
(export_statement "default" @name value: (class !name) @class)
(assignment_expression left: (member_expression property: (_) @name) right: (class !name) @class)

; The members of a named object belong to it.
(variable_declarator
  name: (identifier) @owner
  value: (object
    [(method_definition name: (_) @name)
     (pair key: (_) @name value: [(arrow_function) (function_expression)] @function)] @method))
(pair
  key: (_) @owner
  value: (object
    [(method_definition name: (_) @name)
     (pair key: (_) @name value: [(arrow_function) (function_expression)] @function)] @method))
(assignment_expression
  left: (member_expression object: (identifier) @owner property: (_) @part (#eq? @part "prototype"))
  right: (object
    [(method_definition name: (_) @name)
     (pair key: (_) @name value: [(arrow_function) (function_expression)] @function)] @method))

(function_declaration name: (_) @name) @method
(generator_function_declaration name: (_) @name) @method
(method_definition name: (_) @name) @method
(pair key: (_) @name value: [(arrow_function) (function_expression)] @function) @method
(variable_declarator
  name: (identifier) @name value: [(arrow_function) (function_expression) (generator_function)] @function) @method
(assignment_expression
  left: (member_expression object: (_) @object) (#eq? @object "module")
  right: (function_expression name: (_) @name) @function) @method
(assignment_expression left: (_) @name right: [(arrow_function) (function_expression)] @function) @method
(export_statement "default" @name value: [(arrow_function) (function_expression)] @function) @method

; A callback is part of the function that passes it, unless it has a name.
(arguments (function_expression name: (_) @name) @method)
(return_statement (function_expression name: (_) @name) @method)

; At the top there is no such function: `const Row = memo(() => ...)`, or a module inside one wrapper.
(program
  [(lexical_declaration
     (variable_declarator
       name: (identifier) @name
       value: (call_expression (arguments [(arrow_function) (function_expression !name)] @function))) @method)
   (export_statement
     (lexical_declaration
       (variable_declarator
         name: (identifier) @name
         value: (call_expression (arguments [(arrow_function) (function_expression !name)] @function))) @method))])
(program
  (expression_statement [(call_expression) (unary_expression) (parenthesized_expression)]) @loose
  (#match? @loose "=>|function[ *]*\\("))

; References

(import_statement) @import
((variable_declarator value: (_) @value) @import (#match? @value "^require\\("))

((variable_declarator name: (identifier) @name value: (_) @value) @variable (#not-match? @value "^(require\\(|\\{)"))
(variable_declarator name: (identifier) @name !value) @variable
(variable_declarator name: (identifier) @name @type value: (object)) @variable
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
(for_in_statement left: (identifier) @name @variable)
(arrow_function parameter: (_) @name @variable)

(call_expression function: (identifier) @name) @call
(call_expression function: (member_expression object: (_) @receiver property: (_) @name)) @call
(call_expression function: (super) @name) @new
(decorator (identifier) @name @call)
; `new` may name a class or a plain function.
(new_expression constructor: [(identifier) (member_expression)] @name) @new
(new_expression constructor: (identifier) @name) @mention
(arguments [(identifier) @name (member_expression object: (this) @receiver property: (_) @name)] @mention)
((member_expression
   object: [(identifier) @name (member_expression object: (_) @receiver property: (_) @name)]
   property: (_) @way) @mention
 (#any-of? @way "call" "apply" "bind"))
