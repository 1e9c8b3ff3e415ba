add_subdirectory(assembler)
add_subdirectory(codegen)
