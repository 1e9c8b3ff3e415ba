cmake_minimum_required(VERSION 3.25)
project(user_project LANGUAGES C)

find_package(secc 0.1 REQUIRED)
secc_add_program(highest SOURCE highest.sc KEY owner.pub OPTIONS --strict -DFLOOR=10)

# The same source, as C.
add_executable(highest_in_c highest.sc)
set_source_files_properties(highest.sc PROPERTIES LANGUAGE C)
target_compile_definitions(highest_in_c PRIVATE FLOOR=10)
target_link_libraries(highest_in_c PRIVATE secc::headers)
