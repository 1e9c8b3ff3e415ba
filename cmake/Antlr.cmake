# Finds ANTLR's C++ runtime, and sets SECC_ANTLR_COMMAND to a tool whose parser compiles with it.
find_program(SECC_ANTLR antlr4 REQUIRED)
find_path(SECC_ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(SECC_ANTLR_RUNTIME NAMES libantlr4-runtime.a antlr4-runtime REQUIRED)

# Releases before 4.10 suit each other. From then on, the generated code is for its own release.
function(secc_antlr_generation version out)
  string(REGEX MATCH "^[0-9]+\\.[0-9]+" generation "${version}")
  if(generation VERSION_LESS 4.10)
    set(generation old)
  endif()
  set(${out} "${generation}" PARENT_SCOPE)
endfunction()

# For each generation: its last release, and the SHA-256 of that tool on Maven Central.
set(antlr_tool_4.10 4.10.1 41949d41f20d31d5b8277187735dd755108df52b38db6c865108d3382040f918)
set(antlr_tool_4.11 4.11.1 62975e192b4af2622b72b5f0131553ee3cbce97f76dc2a41632dcc55e25473e1)
set(antlr_tool_4.12 4.12.0 88f18a2bfac0dde1009eda5c7dce358a52877faef7868f56223a5bcc15329e43)
set(antlr_tool_4.13 4.13.2 eae2dfa119a64327444672aff63e9ec35a20180dc5b8090b7a6ab85125df4d76)

# Sets OUT to a command that runs that tool, or to nothing if it cannot be had.
function(secc_download_antlr out release checksum)
  set(jar "${CMAKE_BINARY_DIR}/antlr4-${release}-complete.jar")
  get_filename_component(name "${jar}" NAME)
  message(STATUS "Downloading ${name}")
  file(DOWNLOAD "https://repo.maven.apache.org/maven2/org/antlr/antlr4/${release}/${name}" "${jar}"
       TLS_VERIFY ON INACTIVITY_TIMEOUT 60 STATUS ignored)
  file(SHA256 "${jar}" found)
  find_program(SECC_JAVA java)
  if(SECC_JAVA AND found STREQUAL checksum)
    set(${out} "${SECC_JAVA};-jar;${jar}" PARENT_SCOPE)
  endif()
endfunction()

function(secc_choose_antlr)
  execute_process(COMMAND "${SECC_ANTLR}" OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "4\\.[0-9]+[.0-9]*" tool "${banner}")
  # Version.h came with 4.10.
  set(runtime "4.9 or earlier")
  if(EXISTS "${SECC_ANTLR_INCLUDE_DIR}/Version.h")
    file(STRINGS "${SECC_ANTLR_INCLUDE_DIR}/Version.h" minor REGEX "define ANTLRCPP_VERSION_MINOR ")
    string(REGEX REPLACE ".* " "4." runtime "${minor}")
  endif()
  secc_antlr_generation("${tool}" made)
  secc_antlr_generation("${runtime}" needed)
  set(command "${SECC_ANTLR}")
  if(tool AND NOT made STREQUAL needed)
    set(command "")
    if(DEFINED antlr_tool_${needed})
      secc_download_antlr(command ${antlr_tool_${needed}})
    endif()
  endif()
  set(SECC_ANTLR_COMMAND "${command}" CACHE INTERNAL "Runs the tool")
  if(NOT command)
    message(FATAL_ERROR
            "The ANTLR tool ${SECC_ANTLR} is version ${tool}, which does not suit the C++ runtime "
            "${runtime}, and no other could be downloaded. Install the tool of version "
            "${runtime}: get its complete jar from "
            "https://www.antlr.org/download.html, write a script that runs `java -jar THE.jar \"$@\"`, "
            "and configure again with -DSECC_ANTLR=THE_SCRIPT.")
  endif()
endfunction()

set(pair "${SECC_ANTLR};${SECC_ANTLR_RUNTIME}")
if(NOT SECC_ANTLR_COMMAND OR NOT pair STREQUAL "${SECC_ANTLR_CHECKED}")
  secc_choose_antlr()
  set(SECC_ANTLR_CHECKED "${pair}" CACHE INTERNAL "The tool and the runtime that suit each other")
endif()
