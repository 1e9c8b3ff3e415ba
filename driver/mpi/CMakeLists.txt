add_executable(secc-mpi main.cpp)
target_link_libraries(secc-mpi PRIVATE secc_driver secc_cluster)
