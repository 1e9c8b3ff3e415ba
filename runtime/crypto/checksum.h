#pragma once

#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace secc::runtime {

/// SHA-256. It finds damage; it does not stop anyone who can write the file.
class Checksum {
 public:
  Checksum();

  void add(std::string_view text);
  /// 64 hexadecimal digits. Nothing may be added afterwards.
  std::string finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

}  // namespace secc::runtime
