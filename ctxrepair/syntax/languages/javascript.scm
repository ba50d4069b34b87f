(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function) @method

(field_definition property: (_) @name value: (_)? @value) @field

; References

(class_heritage [(identifier) (member_expression)] @super)
(formal_parameters (identifier) @name @variable)
