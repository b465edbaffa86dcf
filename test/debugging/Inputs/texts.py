"""Counts the blocks of places.c that still hold their text."""

import gdb

texts = gdb.parse_and_eval("(char **)&texts")
print("texts:", sum(texts[index].string() == f"text {index}" for index in range(0, 20000, 20)))
