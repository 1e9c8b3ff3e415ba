"""The benchmark programs, and the command that measures them: `python3 -m benchmarks`."""
