#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/data/collector.h"
#include "runtime/data/table.h"

namespace secc::runtime {

/// Takes one input's cells from a table, and names every row that it passes over.
class TableReader {
 public:
  /// `file` and `inputs` must outlive the reader.
  TableReader(const DataFile& file, Inputs& inputs, size_t index);

  const InputDeclaration& input() const { return values_.input(); }
  const ReadOptions& options() const { return file_.options; }
  const Table& table() const { return table_; }

  /// Makes each line one cell, unless `--delimiter` says otherwise.
  void readAsOneColumn();

  /// The rows of data below `header`. Titles and comments are named in a warning.
  std::vector<uint32_t> rowsBelow(std::optional<size_t> header,
                                  const std::function<bool(const Row&)>& isNote);

  void add(const Row& row, size_t column, const Slot& slot);
  void finish();

  void warn(size_t line, const std::string& doubt);
  [[noreturn]] void refuse(size_t line, const std::string& cause) const;

 private:
  bool isListWithDecimalCommas() const;
  NumberStyle styleOf(const InputDeclaration& type);
  char decimalMarkOfReals() const;

  const DataFile& file_;
  Inputs& inputs_;
  Table table_;
  ValueCollector values_;
  std::optional<char> realMark_;
  size_t firstLine_ = 1;
};

}  // namespace secc::runtime
