"""Judging a tree on rows, and scoring new ones."""
