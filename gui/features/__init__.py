"""The window's parts, one module each.

A module's `install(window)` adds its commands and places its widgets. This is the only layer that brings
the canvas, the plots and the panels together. Modules are installed in alphabetical order, so one that
needs another's command makes its buttons in a factory, which runs later.
"""
