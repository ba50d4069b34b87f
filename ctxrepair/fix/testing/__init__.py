"""`fix --test`: running the user's tests on candidate fixes, in scratch copies. Start at `trials`."""
