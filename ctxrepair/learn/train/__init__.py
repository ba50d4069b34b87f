"""`git ctx train`: repositories go in, and a model comes out, with its sources and options inside.

There is a module for each model; start at `impact.py`. `boosting.py` is the only code that calls LightGBM.
"""
