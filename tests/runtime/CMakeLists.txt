secc_unit_test(runtime secc_runtime)
