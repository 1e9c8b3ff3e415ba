secc_unit_test(crypto secc_crypto secc_formats)
target_compile_options(crypto_test PRIVATE -O2)  # The model of AVX-512 is itself a test file.
# The model of AVX-512 passes vectors wider than the registers it is compiled for.
set_source_files_properties(kernel_test.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)

add_test(NAME crypto_portable COMMAND crypto_test --gtest_filter=Encryption.*:Packs.*:WeightedSums.*)
set_tests_properties(crypto_portable PROPERTIES ENVIRONMENT SECC_KERNEL=portable)

# A sanitised program does not run under Valgrind.
if(NOT SECC_SANITIZE AND NOT SECC_FUZZ)
  add_subdirectory(constant_time)
endif()
