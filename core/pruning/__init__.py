"""Cutting a grown tree back: by cost-complexity, to a size that cross-validation chooses, or by merging leaves."""

#: The ways to read a cross-validation curve. The first is the default.
RULES = {"min": "Lowest error", "1se": "One standard error"}
