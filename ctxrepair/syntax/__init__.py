"""One file at a time: what its code declares and refers to, and how two versions of it differ.

In: text, and its `Language` from `languages`. Out: an `Outline` of its classes, methods and calls, or its
tokens. Start at `extract.outline_file`, and at `compare.compare` for two versions.
"""
