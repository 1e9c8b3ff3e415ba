add_library(secc-jit MODULE jit/jit.cpp)
target_include_directories(secc-jit PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(secc-jit PRIVATE secc::llvm)
target_link_options(secc-jit PRIVATE LINKER:--exclude-libs,ALL LINKER:-Bsymbolic)
set_target_properties(secc-jit PROPERTIES CXX_VISIBILITY_PRESET hidden
                                          LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")

secc_library(native PUBLIC secc_ir PRIVATE secc::llvm)
add_dependencies(secc_native secc-jit)
