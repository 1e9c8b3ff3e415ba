if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/machine/CMakeLists.txt")
  add_subdirectory(machine)
endif()
