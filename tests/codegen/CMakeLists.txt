secc_unit_test(codegen secc_codegen secc_middle secc_assembler secc::llvm)
