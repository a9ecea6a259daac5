"""One module a command, named as the command is.

Each has a docstring (its help), `add_arguments(parser)` and `run(options)`. All of them are imported
at every start, so each imports what is slow to load (pandas, numba, Qt) inside `run`.
"""
