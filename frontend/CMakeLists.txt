include(Antlr)

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
add_custom_command(OUTPUT "${generated}/SecureCParser.cpp" "${generated}/SecureCParser.h"
                   COMMAND ${SECC_ANTLR_COMMAND} -Dlanguage=Cpp -no-listener
                           -package secc::frontend::grammar -o "${generated}" SecureC.g4
                   DEPENDS syntax/SecureC.g4
                   WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/syntax"
                   COMMENT "Generating the parser" VERBATIM)
set_source_files_properties("${generated}/SecureCParser.cpp" PROPERTIES
                            COMPILE_OPTIONS "-w;-O1;-fno-char8_t")
if(SECC_SANITIZE AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # ASan cannot follow an exception out of more than 64 MiB of stack, and GCC's guards around the
  # generated parser's locals would take more than that at the nesting limit.
  set_property(SOURCE "${generated}/SecureCParser.cpp" APPEND PROPERTY
               COMPILE_OPTIONS --param=asan-stack=0)
endif()

secc_library(frontend RECURSE PUBLIC secc_ir PRIVATE secc_stdlib secc::llvm "${SECC_ANTLR_RUNTIME}")
target_sources(secc_frontend PRIVATE "${generated}/SecureCParser.cpp")
target_include_directories(secc_frontend SYSTEM PRIVATE "${generated}" "${SECC_ANTLR_INCLUDE_DIR}")
