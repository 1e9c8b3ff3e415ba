#include "driver/api/source_map.h"

#include <algorithm>
#include <string_view>

namespace secc::api {
namespace {

/// `FILE:LINE` of a line `# FILE:LINE: TEXT`, or nothing.
std::string_view placeIn(std::string_view line) {
  if (!line.starts_with("# ")) return {};
  const std::string_view place = line.substr(2, line.find(": ") - 2);
  const size_t colon = place.find_last_not_of("0123456789");
  return colon < place.size() - 1 && place[colon] == ':' ? place : std::string_view();
}

}  // namespace

SourceLabels labelSourceLines(std::string& ceal) {
  SourceLabels labels;
  std::string text;
  for (std::string_view rest = ceal; !rest.empty();) {
    const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
    rest.remove_prefix(line.size());
    const std::string_view place = placeIn(line);
    const bool endsRoutine = line.starts_with(' ') && rest.starts_with('\n') && !labels.empty() &&
                             !labels.back().second.empty();
    if (!place.empty() || endsRoutine) {
      labels.emplace_back("_source_" + std::to_string(labels.size()), place);
      text.append(labels.back().first).append(": ");
    }
    text += line;
  }
  ceal = std::move(text);
  return labels;
}

}  // namespace secc::api
