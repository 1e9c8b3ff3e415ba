secc_python_test(commands unittest discover --start-directory tests/driver --top-level-directory .)
