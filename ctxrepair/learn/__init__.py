"""Learning from history, and measuring the result. Nothing here runs in a user's query.

Repositories go in; trained models and accuracy figures come out. `mining` turns past commits into examples,
`train` fits models to them, and `evaluate` replays past commits through the code that a query runs. Start
at `train/impact.py` or `evaluate/harness.py`.
"""
