cmake_minimum_required(VERSION 3.25)
project(user_project LANGUAGES C)

# The test writes the example of docs/installing.md into this file.
include(manual.cmake)

# The same source, as C.
add_executable(auction_in_c auction.sc)
set_source_files_properties(auction.sc PROPERTIES LANGUAGE C)
target_link_libraries(auction_in_c PRIVATE secc::headers)
