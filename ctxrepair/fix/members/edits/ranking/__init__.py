"""Putting candidates in order, in two passes.

A `BugContext` and its `Pool` go in, and the candidates come out best first, each with its chance. Start at
`chances.py`. The sieve, a few trees over cheap features, scores every candidate and keeps a shortlist
(`shortlist.py`). The ranker, with more trees and costlier features, orders that. `features/` says what they
look at, and `counts.py` holds the hashed tables that some features are read from.
"""
