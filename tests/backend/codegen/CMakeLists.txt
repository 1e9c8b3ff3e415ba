secc_unit_test(codegen secc_codegen secc_evaluate secc_middle secc_assembler secc_host secc::llvm)
