secc_python_test(budgets tests.budgets)
