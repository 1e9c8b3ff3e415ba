add_library(fuzz_compiler OBJECT main.cpp compiler_targets.cpp)
target_link_libraries(fuzz_compiler PRIVATE secc_frontend secc_middle secc_codegen secc_assembler)

add_library(fuzz_runtime OBJECT main.cpp runtime_targets.cpp oracle_targets.cpp)
target_link_libraries(fuzz_runtime PRIVATE secc_host)
target_compile_definitions(fuzz_runtime PRIVATE
                           SECC_FIXTURE_KEY="${PROJECT_SOURCE_DIR}/tests/driver/fixtures/version-1/k.key")

if(SECC_FUZZ)
  foreach(part compiler runtime)
    add_executable(${part}-fuzzer)
    target_link_libraries(${part}-fuzzer PRIVATE fuzz_${part})
    target_link_options(${part}-fuzzer PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
