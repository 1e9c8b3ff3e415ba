secc_unit_test(middle secc_middle secc::llvm)
