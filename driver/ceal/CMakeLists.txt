file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ceal ${sources})
target_link_libraries(ceal PRIVATE secc_assembler secc_machine)
target_compile_definitions(ceal PRIVATE SECC_VERSION="${PROJECT_VERSION}")
