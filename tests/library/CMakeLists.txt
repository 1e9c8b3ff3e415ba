secc_python_test(secure-h unittest discover --start-directory tests/library --top-level-directory .)
