secc_library(middle RECURSE PUBLIC secc_ir PRIVATE secc::llvm PkgConfig::GMP)
