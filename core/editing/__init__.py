"""Changing work by hand: typed rules, carried splits, edited tables and undo."""
