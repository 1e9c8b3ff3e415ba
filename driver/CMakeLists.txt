add_subdirectory(ceal)

secc_library(driver PUBLIC secc_runtime secc_ir PRIVATE CLI11::CLI11 Threads::Threads)
target_compile_definitions(secc_driver PRIVATE SECC_VERSION="${PROJECT_VERSION}")

if(TARGET secc_frontend AND TARGET secc_native)
  target_link_libraries(secc_driver PRIVATE secc_frontend secc_middle secc_codegen secc_native
                        secc_assembler)
  add_executable(secc secc/main.cpp)
  target_link_libraries(secc PRIVATE secc_driver)
endif()
