secc_python_test(packaging tests.packaging "${PROJECT_BINARY_DIR}")
