"""The data page: a file comes in, is read, and gets its question."""
