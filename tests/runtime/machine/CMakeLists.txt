secc_unit_test(machine secc_machine)
