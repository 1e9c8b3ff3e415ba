secc_library(formats PUBLIC secc_crypto nlohmann_json::nlohmann_json
             PRIVATE OpenSSL::Crypto PkgConfig::RAPIDJSON PkgConfig::SODIUM ZLIB::ZLIB)
