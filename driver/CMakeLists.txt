if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/ceal/CMakeLists.txt")
  add_subdirectory(ceal)
endif()
