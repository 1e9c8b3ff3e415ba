secc_library(codegen PUBLIC secc_ir PkgConfig::GMP PRIVATE secc_stdlib secc::llvm)
