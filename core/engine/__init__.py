"""The exact split search, and growth by it."""
