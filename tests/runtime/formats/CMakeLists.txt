secc_unit_test(formats secc_formats)
