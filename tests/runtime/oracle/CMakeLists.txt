secc_unit_test(oracle secc_oracle)
