secc_library(assembler PUBLIC secc_formats PRIVATE secc_stdlib)
