[(line_comment) (block_comment)] @comment

((attribute_item) @mark
 . [(attribute_item) (line_comment)]*
 . [(mod_item) (impl_item) (function_item)] @test
 (#match? @mark "^#\\[(cfg\\((all\\()?test\\b|(\\w+::)?(test|bench)\\b)"))

(mod_item name: (_) @name body: (_)) @namespace
(struct_item name: (_) @name) @class
(trait_item name: (_) @name) @class
(impl_item trait: (_)? @super type: (_) @name) @class

(function_item name: (_) @name) @method
(trait_item body: (_ (function_signature_item name: (_) @name) @method))
(macro_definition name: (_) @name) @method

; References

[(source_file) (use_declaration)] @import

(trait_item bounds: (_ (_) @super))

(struct_item body: (_ (field_declaration name: (_) @name type: (_) @type) @field))
(const_item name: (_) @name type: (_) @type) @variable
(static_item name: (_) @name type: (_) @type) @variable
(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(for_expression pattern: (identifier) @name @variable)
(closure_parameters (identifier) @name @variable)

(call_expression function: [(identifier) (scoped_identifier)] @name) @call
(call_expression function: (field_expression value: (_) @receiver field: (_) @name)) @call
(generic_function function: [(identifier) (scoped_identifier)] @name) @call
(generic_function function: (field_expression value: (_) @receiver field: (_) @name)) @call
(macro_invocation macro: (identifier) @name) @mention
(arguments [(identifier) (scoped_identifier)] @name @mention)

; A macro's arguments are only tokens, but calls among them still look like calls.
(token_tree [(identifier) (self)] @receiver . ["." "::"] . (identifier) @name @call . (token_tree . "("))
(token_tree ["(" "[" ","] . (identifier) @name @call . (token_tree . "("))
