secc_python_test(form unittest tests.form.test_form)
