"""Reports as people and tools read them.

In: a report from the API. Out: lines on stdout. Start at `terminal`, through which a user's text passes.
"""
