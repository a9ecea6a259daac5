"""The tree as a value: its nodes, its rules, how rows find their leaves, and its JSON."""
