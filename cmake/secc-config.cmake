# What `find_package(secc)` loads: the programs secc::secc and secc::ceal, the library secc::headers
# (<secure.h>, for building the same source as C), and the function below.
include("${CMAKE_CURRENT_LIST_DIR}/secc-targets.cmake")

# secc_add_program(NAME SOURCE file.sc KEY file.pub [OPTIONS options...] [DEPENDS files...])
# Adds the target NAME, which compiles SOURCE to NAME.sce in the current binary folder.
# OPTIONS go to `secc build`. DEPENDS names the headers whose change should rebuild it.
function(secc_add_program name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "SOURCE;KEY" "OPTIONS;DEPENDS")
  if(NOT ARG_SOURCE OR NOT ARG_KEY OR ARG_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "Usage: secc_add_program(NAME SOURCE file.sc KEY file.pub "
                        "[OPTIONS options...] [DEPENDS files...])")
  endif()
  set(image "${CMAKE_CURRENT_BINARY_DIR}/${name}.sce")
  add_custom_command(OUTPUT "${image}"
                     COMMAND secc::secc build "${ARG_SOURCE}" --key "${ARG_KEY}" ${ARG_OPTIONS}
                             -o "${image}"
                     DEPENDS secc::secc "${ARG_SOURCE}" "${ARG_KEY}" ${ARG_DEPENDS}
                     WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}"
                     COMMENT "Compiling secure C ${ARG_SOURCE}" VERBATIM)
  add_custom_target(${name} ALL DEPENDS "${image}")
endfunction()
