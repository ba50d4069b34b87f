"""The only code that talks to Git.

In: a folder. Out: snapshots of its files, their contents, past commits and the `ctx.*` settings.
Start at `git.open_repository`, then `snapshot`. `writing` is the one way to change the working tree.
"""
