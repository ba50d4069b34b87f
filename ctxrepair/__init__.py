"""ctxrepair helps a programmer finish a change. Programs should use `ctxrepair.api`."""

__version__ = "0.1.0"
