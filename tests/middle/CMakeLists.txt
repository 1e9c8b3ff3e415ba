secc_unit_test(middle secc_frontend secc_middle secc::llvm)

find_program(SECC_FILECHECK FileCheck HINTS "${LLVM_TOOLS_BINARY_DIR}" REQUIRED)
target_compile_definitions(middle_test PRIVATE SECC_FILECHECK="${SECC_FILECHECK}")
