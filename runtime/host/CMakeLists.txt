secc_library(host PUBLIC secc_data secc_machine secc_oracle)
