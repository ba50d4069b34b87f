; A call through a struct's member could go anywhere, so only plain names count.

; References

(call_expression function: (identifier) @name) @call
