add_executable(constant_time_test constant_time_test.cpp)
set_target_properties(constant_time_test PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin")
target_link_libraries(constant_time_test PRIVATE secc_garbling GTest::gtest_main)
add_test(NAME constant_time COMMAND valgrind --quiet $<TARGET_FILE:constant_time_test>)
