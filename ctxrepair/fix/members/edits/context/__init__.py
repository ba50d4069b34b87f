"""What is known of a bug before any edit is made.

A `Bug` goes in, and a `BugContext` comes out, which generators, features and filters all read. Start at
`bug_context.py`. `site.py` reads the bug's own file, `search.py` the other files, and `recent.py` the latest
commits. The other modules answer questions about what those three have read.
"""
