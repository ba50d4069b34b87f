"""The same edit, wherever the replaced text survives or an insertion is missing.

`rewrites` takes the distinct edits from the diff, and `similar_rows` finds the lines that may need each.
`features` says how well they match, and `repeating` makes the edit there.
"""
