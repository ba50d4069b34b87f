"""A new member that a switch, table, copy or manifest lacks.

`siblings` finds each new name or file among its kind, and `lists` the places that hold only the others.
`mending` writes the missing entry.
"""
