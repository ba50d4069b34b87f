"""What goes with a change besides the ranker's methods: tests, other files, declarations and their users.

`target_file` reads the targets as words. `file_features` and `file_lists` rank whole files by those words,
by their names and by history, with no parsing. `declarations` and `users` rank rows of the index, and
`lists` puts it all together for one query.
"""
