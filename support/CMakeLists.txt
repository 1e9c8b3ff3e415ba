secc_library(support FOLDERS image)
add_subdirectory(ir)
