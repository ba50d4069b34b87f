"""Which methods are likely to change with a given one, why, and which of them a change left out."""
