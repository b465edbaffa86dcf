// What `secheap stats` and `secheap check` read from outside the process.
