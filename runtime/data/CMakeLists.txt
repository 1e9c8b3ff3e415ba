secc_library(data PUBLIC secc_formats PRIVATE ${CSV_LIBRARY})
