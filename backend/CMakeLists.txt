add_subdirectory(assembler)
add_subdirectory(codegen)
add_subdirectory(evaluate)
add_subdirectory(native)
