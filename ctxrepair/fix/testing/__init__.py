"""`fix --test`: running the user's tests on candidate fixes, in scratch copies of the working tree.

Suggestions and a failing command go in, and those with which it passes come out. Start at `selection`, then
`trials`.
"""
