"""Getting the check run at each commit, beside whatever hooks the team has.

In: a repository. Out: how the check is or would be run there. Start at `setup`, which chooses among our
own script, a line in someone else's, the pre-commit framework and lefthook.
"""
