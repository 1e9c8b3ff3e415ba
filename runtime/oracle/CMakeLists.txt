secc_library(oracle PUBLIC secc_garbling PRIVATE PkgConfig::SODIUM Threads::Threads)
