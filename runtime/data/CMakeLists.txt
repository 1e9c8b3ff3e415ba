secc_library(data PUBLIC secc_formats)
