"""A tree as a diagram, without Qt: which nodes show, where they stand, and what their cards say."""
