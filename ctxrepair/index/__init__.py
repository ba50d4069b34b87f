"""A whole project as tables: its methods, their words, the calls between them and their history.

In: a snapshot. Out: an `Index`, in which a method is a row number. Start at `project.Project.index`;
`schema` lists the columns. `targets` finds the methods that a user names, and `changes` the edited ones.

A call is linked in two halves. File by file, `receivers` and `values` say where its method might be, and
`references` writes that down as rows. Then `graph` joins the rows of all files.
"""
