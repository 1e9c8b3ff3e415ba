#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>
#include <set>
#include <vector>

#include "runtime/data/table.h"
#include "support/text.h"

namespace secc::runtime {

/// Finds the rows of a table that hold the sums of other rows.
class TotalsFinder {
 public:
  void add(const Row& row) {
    if (newest_.line != 0) settle(Place::Middle);
    newest_.line = row.line;
    newest_.cells.assign(row.size(), {});
    for (size_t at = 0; at < row.size(); ++at) {
      std::string text(row[at]);
      std::ranges::replace(text, ',', '.');
      double number = 0;
      const char* end = std::from_chars(text.data(), text.data() + text.size(), number).ptr;
      Cell& cell = newest_.cells[at];
      cell.isEmpty = text.empty();
      if (text.empty() || end != text.data() + text.size() || !std::isfinite(number)) continue;
      cell.number = number;
      const size_t point = text.find('.');
      for (size_t digit = text.find_last_not_of('0'); point != text.npos && digit > point;
           --digit) {
        cell.unit /= 10;
      }
    }
    // In any language, a spreadsheet labels a subtotal with its group's name and one more word.
    const bool isText = row.size() > 1 && !newest_.cells[row.margin()].number;
    const std::string label = isText ? foldCase(row[row.margin()]) : "";
    newest_.isLabelled = label.find("total") != label.npos || label == "sum" ||
                         (!label_.empty() && label.starts_with(label_ + " "));
    label_ = label;
  }

  /// The lines of those rows, once all are added.
  std::set<size_t> finish() {
    settle(Place::Last);
    if (lines_.empty() && sumsUp(first_, belowFirst_, Place::First)) lines_.insert(first_.line);
    return lines_;
  }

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

    void add(const std::vector<Cell>& cells) {
      ++count;
      columns.resize(std::max(columns.size(), cells.size()));
      for (size_t at = 0; at < cells.size(); ++at) {
        Column& column = columns[at];
        const double number = cells[at].number.value_or(0);
        column = {column.sum + number,
                  column.numbers + cells[at].number.has_value(),
                  column.addends + (number != 0),
                  column.filled + !cells[at].isEmpty,
                  number,
                  number - column.last};
      }
    }
  };

  struct Candidate {
    size_t line = 0;
    std::vector<Cell> cells;
    bool isLabelled = false;
  };

  enum class Place { First, Middle, Last };

  // Data can add up by chance, as 1, 2, 3 does. So a sum counts only in a row that looks unlike the
  // others, or if it is too large for chance and the row is at an end.
  static bool sumsUp(const Candidate& row, const Rows& rows, Place place) {
    size_t sums = 0;
    size_t misses = 0;
    size_t mostAddends = 0;
    bool hasGap = false;
    bool breaksStep = false;
    double odds = 1;
    for (size_t at = 0; at < std::min(row.cells.size(), rows.columns.size()); ++at) {
      const auto& [number, unit, isEmpty] = row.cells[at];
      const Column& column = rows.columns[at];
      hasGap |= !number && (isEmpty ? column.filled : column.numbers) == rows.count;
      if (!number || column.numbers == 0 || *number == 0) continue;
      // Numbers with two decimals or more may be rounded.
      const auto count = static_cast<double>(column.numbers);
      const double slack = std::abs(*number) * 1e-12 + (unit < 0.1 ? unit * std::sqrt(count) : 0);
      const bool keepsStep = std::abs(column.last + column.step - *number) <= slack;
      if (std::abs(column.sum - *number) > slack) {
        misses += !keepsStep && std::abs(column.sum / count - *number) > unit;
        continue;
      }
      ++sums;
      if (column.addends < 2) continue;
      mostAddends = std::max(mostAddends, column.addends);
      breaksStep |= !keepsStep;
      odds *= std::abs(*number) / std::max(unit, 2 * slack);
    }
    if (row.isLabelled && (sums != 0 || (hasGap && place == Place::Last))) return true;
    if (hasGap && (mostAddends != 0 || sums > 1) && sums >= misses) return true;
    if (place == Place::Last && breaksStep && misses == 0 && odds >= 10) return true;
    return place != Place::Middle && mostAddends > 2 && odds >= 1000 && 4 * sums >= misses;
  }

  void settle(Place place) {
    if (above_.count == 0) {
      first_ = newest_;
    } else if (sumsUp(newest_, above_, place) || (sinceSubtotal_.count != 0 && !lines_.empty() &&
                                                  sumsUp(newest_, sinceSubtotal_, place))) {
      lines_.insert(newest_.line);
      sinceSubtotal_ = {};
      return;
    } else {
      belowFirst_.add(newest_.cells);
    }
    above_.add(newest_.cells);
    if (!lines_.empty()) sinceSubtotal_.add(newest_.cells);
  }

  Candidate first_;
  Candidate newest_;
  std::string label_;
  Rows above_;
  Rows sinceSubtotal_;
  Rows belowFirst_;
  std::set<size_t> lines_;
};

}  // namespace secc::runtime
