"""Neural models: what they are, where their files lie, and how they run.

Only this package imports torch and transformers, and only inside functions.
"""
