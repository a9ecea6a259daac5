"""Project files, opening any kind of file, and recovery after a crash."""
