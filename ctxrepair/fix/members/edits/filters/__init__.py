"""Dropping candidates that parse, but that a compiler or a reader would turn down at a glance.

A `BugContext` and a candidate go in, and yes or no comes out. Start at `screen.py`, which lists the checks.
Each check counts one kind of flaw: of scope in `scope.py`, of logic in `logic.py`, of types in `types.py`.
"""
