"""ctxrepair helps a programmer finish a change. Programs should use `ctxrepair.api`."""

__version__ = "0.2.0"
