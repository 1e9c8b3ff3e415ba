secc_library(formats PUBLIC secc_crypto nlohmann_json::nlohmann_json
             PRIVATE OpenSSL::Crypto PkgConfig::RAPIDJSON PkgConfig::SODIUM ZLIB::ZLIB)
if(SECC_SANITIZE)
  # RapidJSON 1.1 adds to a null pointer to learn that its stack has no room yet.
  set_source_files_properties(json.cpp PROPERTIES COMPILE_OPTIONS -fno-sanitize=pointer-overflow)
endif()
