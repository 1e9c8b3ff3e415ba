secc_library(crypto PUBLIC secc_support PkgConfig::GMP
             PRIVATE OpenSSL::Crypto PkgConfig::SODIUM TBB::tbb Threads::Threads)
