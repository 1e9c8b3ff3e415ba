secc_unit_test(frontend secc_frontend secc::llvm)
