"""A whole project as tables: its methods, their words, the calls between them and their history.

In: a snapshot. Out: an `Index`, in which a method is a row number. Start at `project.Project.index`;
`schema` lists the columns. `targets` finds the methods that a user names, and `changes` the edited ones.
"""
