# Every build compiles the targets, so that they keep up with the parsers; the `fuzz` preset links them.
add_library(fuzz_targets OBJECT targets.cpp oracle_targets.cpp)
target_link_libraries(fuzz_targets PRIVATE secc_frontend secc_middle secc_codegen secc_assembler
                      secc_host)
target_compile_definitions(fuzz_targets PRIVATE
                           SECC_FIXTURE_KEY="${PROJECT_SOURCE_DIR}/tests/driver/fixtures/version-1/k.key")

if(SECC_FUZZ)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE fuzz_targets)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
