secc_unit_test(secrecy secc_frontend secc_middle secc::llvm)
