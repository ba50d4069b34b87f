"""What is known about a snapshot: its methods, their graph, their vectors and their history."""
