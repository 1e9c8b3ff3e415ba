secc_python_test(editor unittest discover --start-directory tests/editor --top-level-directory .)
