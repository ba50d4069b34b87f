(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @method

; References

(class_heritage [(identifier) (member_expression)] @super)
(field_definition property: (_) @name value: (_)? @value) @field
(formal_parameters (identifier) @name @variable)
