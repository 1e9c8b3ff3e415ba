secc_unit_test(data secc_data)
