"""Mining history, training and evaluation."""
