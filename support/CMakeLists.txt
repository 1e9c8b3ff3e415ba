secc_library(support)
add_subdirectory(ir)
