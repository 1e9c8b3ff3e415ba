if(TARGET secc-mpi)
  secc_python_test(cluster unittest tests.cluster.test_cluster)
endif()
