secc_python_test(docs tests.docs)
