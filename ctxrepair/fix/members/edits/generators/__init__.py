"""The ways of making a candidate.

A `BugContext` goes in, and a `Pool` of candidates comes out. Start at `candidates.py`, which lists every
generator. A generator is a function of the context and the pool. It offers freely: the ranking sorts out
what is likely, and the filters what cannot compile.

Each edit is offered with its `Family` and a strength, which become features. A strength is either a rough
order, such as `1 / rank`, or a constant that only tells one variant of a family from another.
"""
