secc_library(ir PUBLIC secc_support PRIVATE secc::llvm)

if(SECC_SANITIZE)
  target_compile_definitions(secc_ir PRIVATE SECC_SANITIZE)
else()
  # glibc's allocator scatters LLVM's many small objects, which slows a long program's build by half.
  target_link_libraries(secc_ir PRIVATE mimalloc)
endif()
