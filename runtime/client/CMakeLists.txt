secc_library(client PUBLIC secc_data)
