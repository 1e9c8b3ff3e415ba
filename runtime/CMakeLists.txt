secc_library(runtime RECURSE PUBLIC secc_support PkgConfig::GMP
             PRIVATE OpenSSL::Crypto TBB::tbb nlohmann_json::nlohmann_json Threads::Threads)
