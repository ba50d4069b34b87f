"""Fitting and measuring the part of `fix` that finds the place from a failure.

`undoing` makes failures from real fixes, `fit` fits the shipped model to them, and `defects4j` measures it.
"""
