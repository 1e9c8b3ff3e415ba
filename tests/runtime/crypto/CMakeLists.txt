secc_unit_test(crypto secc_crypto secc_machine)
