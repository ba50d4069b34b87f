"""Where to look for a bug. A user's text or a failure's output goes in, and weighted places come out.

`places.Locator` reads what the user named. `from_failure.FailureSearch` finds the place that output points
to, with `suspects/`.
"""
