"""The pyqtgraph plots. They import neither the canvas nor the panels."""
