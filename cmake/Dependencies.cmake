find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(TBB REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmpxx gmp)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
add_library(secc::llvm INTERFACE IMPORTED GLOBAL)
target_include_directories(secc::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(secc::llvm INTERFACE LLVM)
