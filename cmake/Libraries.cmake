# secc_group_by_folder(TARGET sources...)
# With CMAKE_UNITY_BUILD, the sources of each folder are compiled as one, so headers are read once.
function(secc_group_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS ARGN)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()

# secc_library(NAME [RECURSE] [FOLDERS folders...] [PUBLIC libs...] [PRIVATE libs...])
# Makes the static library secc_NAME from the .cpp files of the current directory and of FOLDERS.
function(secc_library name)
  cmake_parse_arguments(ARG "RECURSE" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  if(ARG_RECURSE)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  else()
    list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS *.cpp ${ARG_FOLDERS})
  endif()
  add_library(secc_${name} STATIC ${sources})
  secc_group_by_folder(secc_${name} ${sources})
  target_include_directories(secc_${name} PUBLIC "${PROJECT_SOURCE_DIR}")
  target_link_libraries(secc_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# secc_embed_texts(TARGET FILE globs...)
# Lets TARGET include FILE, which lists the matching files as `{"path", "text"},`.
function(secc_embed_texts target output)
  file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${ARGN})
  set(entries "")
  foreach(path IN LISTS texts)
    file(READ "${path}" text)
    string(APPEND entries "{\"${path}\", R\"secc_text(${text})secc_text\"},\n")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  endforeach()
  file(CONFIGURE OUTPUT "${output}" CONTENT "@entries@" @ONLY)
  target_include_directories(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endfunction()

# secc_unit_test(NAME libs...)
# Makes the GoogleTest program NAME_test from the .cpp files of the current directory.
function(secc_unit_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_test ${sources})
  secc_group_by_folder(${name}_test ${sources})
  set_target_properties(${name}_test PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/bin"
                        INSTALL_RPATH "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  # Optimising a test takes longer than running it.
  target_compile_options(${name}_test PRIVATE -O0)
  target_link_libraries(${name}_test PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  add_test(NAME ${name} COMMAND ${name}_test WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

# secc_python_test(NAME MODULE args...)
# Adds a test that runs a Python module from the root, with the built tools in $SECC and $CEAL.
function(secc_python_test name module)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m ${module} ${ARGN}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set(bin "${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "SECC=${bin}/secc;CEAL=${bin}/ceal")
endfunction()
