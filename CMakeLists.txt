cmake_minimum_required(VERSION 3.25)
project(secc VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A compiler from secure C to the Cryptoleq encrypted machine")

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Options)
include(Dependencies)
include(Libraries)
include(Layers)

# In dependency order; cmake/Layers.cmake says what each may use.
add_subdirectory(support)
add_subdirectory(stdlib)
add_subdirectory(runtime)
add_subdirectory(frontend)
add_subdirectory(middle)
add_subdirectory(backend)
add_subdirectory(driver)
add_subdirectory(benchmarks)
secc_enforce_layers()

include(Install)

if(SECC_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
