"""Suggesting fixes: the members of the ensemble, their merged ranking, patches and test runs."""
