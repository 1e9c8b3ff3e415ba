secc_python_test(steering tests.steering)
