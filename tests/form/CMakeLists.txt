# Debian's Selenium belongs to Debian's interpreter.
find_program(SECC_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME form COMMAND "${SECC_SYSTEM_PYTHON}" -B -m unittest tests.form.test_form
         WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
set_tests_properties(form PROPERTIES ENVIRONMENT "SECC=$<TARGET_FILE:secc>")
