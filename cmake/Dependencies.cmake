find_package(Threads REQUIRED)
# We use its AES, SHA-256 and base64 alone, and loading all of it is a fifth of a command's start.
option(OPENSSL_USE_STATIC_LIBS "Link libcrypto statically" ON)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)
find_package(TBB REQUIRED)
find_package(mimalloc REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json 3 REQUIRED)
find_package(utf8cpp REQUIRED)
find_package(Decaf REQUIRED)

# Without MPI there is no secc-mpi, and nothing else changes.
find_package(MPI COMPONENTS C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GMP REQUIRED IMPORTED_TARGET GLOBAL gmpxx gmp)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
pkg_check_modules(URIPARSER REQUIRED IMPORTED_TARGET GLOBAL liburiparser)
pkg_check_modules(RAPIDJSON REQUIRED IMPORTED_TARGET GLOBAL RapidJSON)
find_library(CSV_LIBRARY csv REQUIRED)

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
add_library(secc::llvm INTERFACE IMPORTED GLOBAL)
target_include_directories(secc::llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
# Loading the shared LLVM takes longer than a small program's whole run, so link only what is used.
llvm_map_components_to_libnames(llvm_libraries orcjit passes native asmparser)
target_link_libraries(secc::llvm INTERFACE ${llvm_libraries})
target_link_options(secc::llvm INTERFACE LINKER:--gc-sections LINKER:--as-needed)
