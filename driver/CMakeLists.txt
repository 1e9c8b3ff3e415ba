add_subdirectory(api)
add_subdirectory(form)

secc_library(driver FOLDERS cli lsp PUBLIC secc_api
             PRIVATE secc_form CLI11::CLI11 PkgConfig::URIPARSER)
target_compile_definitions(secc_driver PRIVATE SECC_VERSION="${PROJECT_VERSION}")

if(SECC_SANITIZE)
  target_compile_definitions(secc_driver PRIVATE SECC_SANITIZE)
endif()

add_executable(secc secc/main.cpp)
target_link_libraries(secc PRIVATE secc_driver OpenSSL::Crypto)

add_subdirectory(ceal)
if(MPI_FOUND)
  add_subdirectory(mpi)
endif()
