"""The built-in member: proposes a few thousand small edits, and ranks them with a trained model."""
