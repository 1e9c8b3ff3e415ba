secc_python_test(random/programs tests.random --count 150 --keep "${CMAKE_CURRENT_BINARY_DIR}/failed")
secc_python_test(random/bounds tests.random --undefined --count 80 --keep "${CMAKE_CURRENT_BINARY_DIR}/failed")
secc_python_test(random/sweep tests.random.sweep)
secc_python_test(random/image-size tests.random.image_size)
