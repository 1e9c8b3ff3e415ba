"""The test suites. Those written in Python run from the root, as `python3 -m tests.NAME`."""
