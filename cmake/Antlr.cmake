# Finds ANTLR's tool and its C++ runtime, and refuses a pair whose parser would not compile.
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

function(secc_check_antlr_versions)
  execute_process(COMMAND "${SECC_ANTLR}" OUTPUT_VARIABLE banner ERROR_QUIET)
  string(REGEX MATCH "4\\.[0-9]+[.0-9]*" tool "${banner}")
  try_run(status isBuilt SOURCE_FROM_CONTENT antlr_version.cpp [[
    #include <cstdio>
    #include <string>
    #include "RuntimeMetaData.h"
    int main() { std::puts(std::string(antlr4::RuntimeMetaData::VERSION).c_str()); }]]
          CMAKE_FLAGS "-DINCLUDE_DIRECTORIES=${SECC_ANTLR_INCLUDE_DIR}"
          LINK_LIBRARIES "${SECC_ANTLR_RUNTIME}" RUN_OUTPUT_VARIABLE printed)
  string(REGEX MATCH "^4\\.[0-9]+[.0-9]*" runtime "${printed}")
  secc_antlr_generation("${tool}" made)
  secc_antlr_generation("${runtime}" needed)
  if(tool AND runtime AND NOT made STREQUAL needed)
    message(FATAL_ERROR
            "The ANTLR tool ${SECC_ANTLR} is version ${tool}, which does not suit the C++ runtime "
            "${runtime}. Install the tool of version ${runtime}: get its complete jar from "
            "https://www.antlr.org/download.html, write a script that runs `java -jar THE.jar \"$@\"`, "
            "and configure again with -DSECC_ANTLR=THE_SCRIPT.")
  endif()
endfunction()

set(pair "${SECC_ANTLR};${SECC_ANTLR_RUNTIME}")
if(NOT pair STREQUAL "${SECC_ANTLR_CHECKED}")
  secc_check_antlr_versions()
  set(SECC_ANTLR_CHECKED "${pair}" CACHE INTERNAL "The tool and the runtime that suit each other")
endif()
