"""Panels of text, lists and controls. They import neither the canvas nor the plots."""
