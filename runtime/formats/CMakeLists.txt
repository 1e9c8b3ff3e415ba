secc_library(formats PUBLIC secc_crypto PRIVATE nlohmann_json::nlohmann_json PkgConfig::SODIUM)
