# Debian's pandas belongs to Debian's interpreter.
find_program(SECC_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME python COMMAND "${SECC_SYSTEM_PYTHON}" -B -m unittest tests.python.test_module
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(python PROPERTIES ENVIRONMENT
                     "SECC=$<TARGET_FILE:secc>;PYTHONPATH=${PROJECT_SOURCE_DIR}/driver/python")
