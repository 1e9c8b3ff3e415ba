secc_unit_test(client secc_client)
