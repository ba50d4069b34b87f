"""`git ctx eval`: a task file or a repository's own history goes in, and accuracy figures come out.

Start at `harness.py`, which finds each project's clone and replays its tasks. `impact.py`, `check.py` and
`fix.py` each say what one task is worth, and sum up with `metrics.py`.
"""
