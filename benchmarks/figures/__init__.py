"""Each published figure, as a function from a `StepRunner` to tables in the manual's own layout.

`__main__.py` names them all, and is run by `make figures`.
"""
