"""What the panels show about a node or a tree: rankings, distributions, regions, rules and comparisons."""
