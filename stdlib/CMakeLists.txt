# The library's text is compiled into the tools, so they work wherever they are installed.
file(GLOB_RECURSE texts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
     include/* ceal/* routines/*)
set(entries "")
foreach(path IN LISTS texts)
  file(READ "${path}" text)
  string(APPEND entries "{\"${path}\", R\"secc_text(${text})secc_text\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
endforeach()
file(CONFIGURE OUTPUT library_texts.inc CONTENT "@entries@" @ONLY)

secc_library(stdlib)
target_include_directories(secc_stdlib PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
