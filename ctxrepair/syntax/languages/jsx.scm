; Using a component calls it. Lower-case tags are HTML's own.

; References

(jsx_opening_element name: (identifier) @name (#match? @name "^[A-Z]")) @call
(jsx_self_closing_element name: (identifier) @name (#match? @name "^[A-Z]")) @call
(jsx_expression [(identifier) @name (member_expression object: (this) @receiver property: (_) @name)] @mention)
