secc_library(ir PUBLIC secc_support PRIVATE secc::llvm)
