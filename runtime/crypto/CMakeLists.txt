secc_library(crypto RECURSE PUBLIC secc_support PkgConfig::GMP
             PRIVATE OpenSSL::Crypto PkgConfig::SODIUM TBB::tbb Threads::Threads)

# Each is entered only on a processor that has its instructions (kernels/choice.cpp).
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  set_source_files_properties(kernels/avx2.cpp PROPERTIES COMPILE_OPTIONS -mavx2)
  set_source_files_properties(kernels/ifma.cpp PROPERTIES COMPILE_OPTIONS "-mavx512f;-mavx512ifma")
endif()
