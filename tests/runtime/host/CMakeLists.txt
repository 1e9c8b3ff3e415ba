secc_unit_test(host secc_host)
