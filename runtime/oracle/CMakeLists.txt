secc_library(oracle PUBLIC secc_crypto PRIVATE OpenSSL::Crypto PkgConfig::SODIUM Threads::Threads)
