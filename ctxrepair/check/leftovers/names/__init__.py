"""What is left of a name, option, version or file that the change took away.

`dropped` takes the names from the diff. `stale` finds their mentions, and `unused` the definitions that
nothing uses any more. `mending` makes the edits.
"""
