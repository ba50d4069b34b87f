(comment) @comment
(expression_statement . (string) .) @comment

(class_definition name: (_) @name) @class

(function_definition name: (_) @name parameters: (_) @parameters !return_type) @method
(function_definition name: (_) @name parameters: (_) @parameters return_type: (_) @returns) @method

[(import_statement) (import_from_statement)] @import

; A variable in the body of a class or a module counts as its field.
(assignment left: (identifier) @name type: (_) @type) @variable @declares
(assignment left: (identifier) @name !type right: (_) @value) @variable @declares
(assignment left: (attribute object: (identifier) @receiver attribute: (_) @name) type: (_) @type) @field
(assignment
  left: (attribute object: (identifier) @receiver attribute: (_) @name) !type right: (_) @value) @field
(assignment left: (pattern_list (identifier) @name @variable)) @declares

; References

(class_definition superclasses: (_ [(identifier) (attribute) (subscript)] @super))

(for_statement left: (pattern_list (identifier) @name @variable))
(for_in_clause left: (pattern_list (identifier) @name @variable))
(tuple_pattern (identifier) @name @variable)
(for_statement left: (identifier) @name @variable right: (_) @each)
(for_in_clause left: (identifier) @name @variable)
(named_expression name: (_) @name value: (_) @value) @variable
(as_pattern . (_) @value alias: (_ (identifier) @name)) @variable
(lambda_parameters (identifier) @name @variable)

(if_statement
  condition: (call function: (identifier) @check arguments: (_ . (identifier) @name . [(identifier) (attribute)] @type .)) @variable
  consequence: (_) @within
  (#eq? @check "isinstance"))

(return_statement [(call) (attribute) (identifier)] @result)

(call function: (identifier) @name arguments: (_) @arguments) @call
(call function: (attribute object: (_) @receiver attribute: (_) @name) arguments: (_) @arguments) @call
(decorator (identifier) @name @call)
(decorator (attribute object: (_) @receiver attribute: (_) @name) @call)
; A capital would name a class, which is passed far more often to be tested for than to be made.
((argument_list (identifier) @name @mention) (#match? @name "^_*[a-z]"))
((keyword_argument value: (identifier) @name @mention) (#match? @name "^_*[a-z]"))
((argument_list (attribute object: (identifier) @receiver attribute: (_) @name) @mention) (#eq? @receiver "self"))
