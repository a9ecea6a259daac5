"""Drawing trees: on the canvas, side by side, and as pictures."""
