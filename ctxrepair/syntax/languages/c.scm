(struct_specifier name: (_) @name body: (_)) @class

; References

; A call through a struct's member could go anywhere, so only plain names count.
(call_expression function: (identifier) @name) @call
