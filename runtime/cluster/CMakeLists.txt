secc_library(cluster PUBLIC secc_oracle PRIVATE MPI::MPI_C)
target_compile_definitions(secc_cluster PRIVATE MPICH_SKIP_MPICXX OMPI_SKIP_MPICXX)
