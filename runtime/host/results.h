#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "runtime/host/output_keeper.h"
#include "runtime/host/private_work.h"
#include "runtime/host/run_program.h"

namespace secc::runtime {

/// Turns what a program prints and how it faults into records, for both kinds of cell.
///
/// The private faults of a site or a file become one flag, just before the last record. After an
/// exit come the parts of the pad, which are 0 if no flag is set, and otherwise uniform.
class Results {
 public:
  /// All must outlive it.
  Results(const WorkContext& context, PrivateWork& work, const RunOptions& options,
          RecordSink& sink);

  void print(int64_t site);
  /// `format` is that of a `Value` record.
  void value(int64_t format, const Cell& cell);
  void privateFault(int64_t site, const Cell& count);
  void addFlag(RecordKind kind, const std::string& file, const Cell& count);
  /// A `Fault` or an `Exit`.
  void end(Record record);

 private:
  void count(Record flag, const Cell& count);

  const CellArithmetic& arithmetic_;
  PrivateWork& work_;
  const RunOptions& options_;
  std::optional<OutputKeeper> keeper_;
  std::map<std::tuple<RecordKind, int64_t, std::string>, size_t> places_;
  std::vector<Record> flags_;  ///< In order of appearance, and the count of each.
  std::vector<Cell> counts_;
  uint64_t summands_ = 0;  ///< In all counts.
};

}  // namespace secc::runtime
