"""What is kept on disk, and the arrays that it is made of. Nothing here knows of Git or of code.

In and out: named numpy arrays and bytes. `cache` holds what can be computed again, keyed by content;
`forest` holds and scores trained models; `arrays` has the joins and groupings that stand in for loops.
"""
