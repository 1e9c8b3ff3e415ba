secc_unit_test(assembler secc_assembler)
secc_python_test(ceal unittest discover -s tests/ceal -t .)
