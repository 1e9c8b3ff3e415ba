add_subdirectory(assembler)
add_subdirectory(codegen)
add_subdirectory(native)
