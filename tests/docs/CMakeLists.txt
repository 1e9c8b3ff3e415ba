secc_python_test(docs/pages tests.docs)
secc_python_test(docs/examples tests.programs docs/examples/retrieval.sc docs/examples/leak.sc)
