secc_library(native PUBLIC secc_ir PRIVATE secc::llvm)
