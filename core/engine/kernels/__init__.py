"""The compiled inner loops. They allocate nothing and release the interpreter lock.

Indices are cast to unsigned (`at`) in hot loops, which spares numba's test for a negative index.
"""
