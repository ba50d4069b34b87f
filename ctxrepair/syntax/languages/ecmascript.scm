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
(arguments (function_expression name: (_) @name) @method @passed)
(return_statement (function_expression name: (_) @name) @method @passed)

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

[(import_statement) (export_statement)] @import
((variable_declarator value: (_) @value) @import (#match? @value "^(require|await import)\\("))
((assignment_expression left: (member_expression) @exported) @import (#match? @exported "^(module\\.)?exports\\b"))

((variable_declarator name: (identifier) @name value: (_) @value) @variable @declares
 (#not-match? @value "^((require|await import)\\(|\\{)"))
(variable_declarator name: (identifier) @name !value) @variable @declares
(variable_declarator name: (identifier) @name @type value: (object)) @variable @declares
((variable_declarator name: (object_pattern (shorthand_property_identifier_pattern) @name @variable) value: (_) @whole)
 @declares
 (#not-match? @whole "^(require|await import)\\("))
(assignment_expression left: (member_expression object: (this) property: (_) @name) right: (_) @value) @field
((assignment_expression left: (member_expression object: (_) @holder property: (_) @name) right: (_) @value)
 @variable @declares
 (#any-of? @holder "exports" "module.exports"))

; References

(for_in_statement left: (identifier) @name @variable operator: "of" right: (_) @each) @within
(for_in_statement left: (identifier) @name @variable operator: "in") @within
(arrow_function parameter: (_) @name @variable) @within
((call_expression
   function: (member_expression object: (_) @each property: (_) @way)
   arguments: (_
     . (arrow_function
         [parameter: (_) @name @variable
          parameters: (_ . (_) @name @variable)]) @within))
 (#any-of? @way "forEach" "map" "flatMap" "filter" "find" "findIndex" "some" "every" "sort" "then")
 (#match? @name "^[\\w$]+$"))

(if_statement
  condition: (_
    [(binary_expression left: (identifier) @name operator: "instanceof" right: (_) @type) @variable
     (binary_expression
       left: (binary_expression left: (identifier) @name operator: "instanceof" right: (_) @type) @variable
       operator: "&&")])
  consequence: (_) @within)

(return_statement (_) @result)
(arrow_function body: [(call_expression) (new_expression) (member_expression)] @result)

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
