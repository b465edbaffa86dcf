// The lines that secheap report adds to a suppressions file.
