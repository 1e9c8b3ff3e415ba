# cmake -D ROOT=FOLDER -P CheckIncludes.cmake
# Fails if a source file under ROOT includes what Layers.cmake does not allow it.
cmake_minimum_required(VERSION 3.25)
include("${CMAKE_CURRENT_LIST_DIR}/Layers.cmake")

list(TRANSFORM SECC_LAYERS REPLACE "[:/].*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  file(GLOB_RECURSE sources RELATIVE "${ROOT}" "${ROOT}/${folder}/*.cpp" "${ROOT}/${folder}/*.h")
  foreach(source IN LISTS sources)
    file(STRINGS "${ROOT}/${source}" headers REGEX "^#include [<\"](antlr|.*/)")
    list(TRANSFORM headers REPLACE "^#include [<\"]([^>\"]*).*" "\\1")
    foreach(header IN LISTS headers)
      secc_check_use("${source}" "${header}")
    endforeach()
  endforeach()
endforeach()
