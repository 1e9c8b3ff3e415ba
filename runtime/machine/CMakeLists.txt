secc_library(machine PUBLIC secc_formats)
