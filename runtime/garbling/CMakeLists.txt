secc_library(garbling RECURSE PUBLIC secc_crypto PRIVATE OpenSSL::Crypto PkgConfig::SODIUM decaf-static)
# Its loops over lanes and rounds need unrolling and vectors.
target_compile_options(secc_garbling PRIVATE -O3)

# Each is entered only on a processor that has its instructions (kernels/choice.cpp).
set_source_files_properties(kernels/portable.cpp PROPERTIES COMPILE_OPTIONS -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set(wide "-maes;-mpclmul;-mvaes;-mvpclmulqdq")
  set_source_files_properties(kernels/aes_ni.cpp PROPERTIES COMPILE_OPTIONS "-maes;-mpclmul")
  set_source_files_properties(kernels/vaes_256.cpp PROPERTIES COMPILE_OPTIONS "${wide};-mavx2")
  set_source_files_properties(kernels/vaes_512.cpp PROPERTIES COMPILE_OPTIONS "${wide};-mavx512f")
endif()
