[(line_comment) (block_comment)] @comment

((attribute_item) @mark
 . [(attribute_item) (line_comment)]*
 . [(mod_item) (impl_item) (function_item)] @test
 (#match? @mark "^#\\[(cfg\\((all\\()?test\\b|(\\w+::)?(test|bench)\\b)"))

(mod_item name: (_) @name body: (_)) @namespace
(struct_item name: (_) @name) @class
(union_item name: (_) @name) @class
(enum_item name: (_) @name) @class
(source_file (type_item name: (_) @name type: (_) @super) @class @alias)
(trait_item name: (_) @name) @class
(impl_item trait: (_)? @super type: (_) @name) @class @continues

(function_item name: (_) @name) @method
(trait_item body: (_ (function_signature_item name: (_) @name) @method))
(macro_definition name: (_) @name) @method

[(source_file) (use_declaration) (mod_item !body) (extern_crate_declaration)] @import
(struct_item body: (_ (field_declaration name: (_) @name type: (_) @type) @field))
(const_item name: (_) @name type: (_) @type) @variable @declares
(static_item name: (_) @name type: (_) @type) @variable @declares
(enum_item name: (_) @type body: (_ (enum_variant name: (_) @name) @field))

; References

(trait_item bounds: (_ (_) @super))

(let_declaration pattern: (identifier) @name type: (_)? @type value: (_)? @value) @variable
(for_expression pattern: (identifier) @name @variable value: (_) @each)
(closure_expression parameters: (_ (identifier) @name @variable)) @within

(call_expression function: [(identifier) (scoped_identifier)] @name) @call
(call_expression function: (field_expression value: (_) @receiver field: (_) @name)) @call
(generic_function function: [(identifier) (scoped_identifier)] @name) @call
(generic_function function: (field_expression value: (_) @receiver field: (_) @name)) @call
(macro_invocation macro: (identifier) @name) @mention
(arguments [(identifier) (scoped_identifier)] @name @mention)

; A macro's arguments are only tokens, but calls among them still look like calls.
(token_tree [(identifier) (self)] @receiver . ["." "::"] . (identifier) @name @call . (token_tree . "("))
(token_tree ["(" "[" ","] . (identifier) @name @call . (token_tree . "("))
