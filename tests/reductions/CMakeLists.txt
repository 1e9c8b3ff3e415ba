secc_python_test(reductions/spellings tests.reductions)
