secc_python_test(ceal unittest discover -s tests/ceal -t .)
