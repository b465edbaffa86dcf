"""Times whole programs under several allocators. docs/performance.md describes the method."""


class BenchError(Exception):
    """A reason why no honest figure can be given."""
