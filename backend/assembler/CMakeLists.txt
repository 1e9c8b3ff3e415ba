secc_library(assembler PUBLIC secc_runtime PRIVATE secc_stdlib)
