"""Past commits go in, and training examples come out. An example sees nothing later than its commit.

Start at `commits.py`, which reads commits as edits to methods. `sampling.py` picks the ones to learn from,
each `*_examples.py` makes one model's examples, and `repositories.py` runs that over many repositories.
"""
