secc_unit_test(middle secc_frontend secc_middle secc::llvm)
