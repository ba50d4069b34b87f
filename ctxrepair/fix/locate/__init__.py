"""Where to look for a bug. A user's text or a failure's output goes in, and weighted places come out.

Start at `places.Locator`.
"""
