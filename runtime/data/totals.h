#pragma once

#include <optional>
#include <set>
#include <vector>

#include "runtime/data/table.h"

namespace secc::runtime {

/// Finds the rows of a table that hold the sums of other rows.
class TotalsFinder {
 public:
  void add(const Row& row);
  /// The lines of those rows, once all are added.
  std::set<size_t> finish();

 private:
  struct Cell {
    std::optional<double> number;
    double unit = 1;  ///< Of its last digit.
    bool isEmpty = true;
  };

  /// What some rows have in one column.
  struct Column {
    double sum = 0;
    size_t numbers = 0;
    size_t addends = 0;  ///< The numbers that are not 0.
    size_t filled = 0;
    double last = 0;
    double step = 0;
  };

  struct Rows {
    size_t count = 0;
    std::vector<Column> columns;

    void add(const std::vector<Cell>& cells);
  };

  struct Candidate {
    size_t line = 0;
    std::vector<Cell> cells;
    bool isLabelled = false;
  };

  enum class Place { First, Middle, Last };

  static bool sumsUp(const Candidate& row, const Rows& rows, Place place);
  void settle(Place place);

  Candidate first_;
  Candidate newest_;
  std::string label_;
  Rows above_;
  Rows sinceSubtotal_;
  Rows belowFirst_;
  std::set<size_t> lines_;
};

}  // namespace secc::runtime
