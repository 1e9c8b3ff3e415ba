secc_library(evaluate PUBLIC secc_ir PRIVATE secc::llvm PkgConfig::GMP)
