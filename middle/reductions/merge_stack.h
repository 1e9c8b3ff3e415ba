#pragma once

#include "middle/ir.h"

namespace secc::middle {

/// Plays a tournament among a number of entries that only the run knows. A stack holds the winners
/// of 2^k entries each, and two of one size are merged at once, as in a binary counter. So n
/// entries take n - 1 matches, of which log n wait for each other. All control is open, and the
/// specialiser folds it away where it unrolls the loop.
class MergeStack {
 public:
  /// The values of one entry. Matches compare the first ones.
  using Entry = SmallVector<Value*, 4>;

  struct Rules {
    SmallVector<Type*, 4> types = {};
    /// The first value is an `i64` that comes before the keys: the greater wins.
    bool hasRank = false;
    /// For each key, a strict order. A key decides only if those before it are equal.
    SmallVector<llvm::CmpInst::Predicate, 2> laterWins = {};
    bool takesEqual = false;
    size_t tallies = 0;            ///< So many of the last values are added up in a tie.
    bool firstNeverFalls = false;  ///< From one entry to the next, so that it needs no choice.
    bool firstCounts = false;      ///< Nor does it rise by more than 1, and it is the only key.
    /// `winner` is called after each `push`, and then takes one match each time (a Fenwick tree).
    bool isRunning = false;
    Function* combine = nullptr;  ///< If set, a match is a call of this on the only values.
  };

  /// Takes its regions from `regionCount`.
  MergeStack(Function& user, Rules rules, unsigned& regionCount);

  /// Gives the new depth, which is an open `i32` that starts at 0.
  Value* push(IRBuilder<>& builder, Value* isEnabled, Value* depth, const Entry& entry);

  static bool isPush(const Instruction& instruction);

  /// The count of the winner, or of both in a tie.
  static Value* tally(IRBuilder<>& builder, Value* wins, Value* winsOrTies, Value* earlier,
                      Value* later);

  /// Of all the entries so far; zeros if there are none.
  Entry winner(IRBuilder<>& builder, Value* depth);

 private:
  Function* newFunction(const char* name, Type* result, ArrayRef<Type*> parameters) const;
  void definePush();
  void defineWinner();
  Value* laterWins(IRBuilder<>& builder, const Entry& earlier, const Entry& later,
                   bool takesEqual) const;
  /// `wins` may give the outcome, where there can be no tie.
  Entry match(IRBuilder<>& builder, const Entry& earlier, const Entry& later,
              Value* wins = nullptr) const;
  Value* cell(IRBuilder<>& builder, Value* cells, Value* row, size_t column) const;
  Entry load(IRBuilder<>& builder, Value* cells, Value* row, bool isTotal) const;
  void store(IRBuilder<>& builder, Value* cells, Value* row, bool isTotal,
             const Entry& entry) const;

  Module& module_;
  Rules rules_;
  /// A row has an entry, the winner of the rows up to it, and the entry's k. Each has a region.
  size_t columns_;
  unsigned firstRegion_;
  Value* cells_;
  Function* push_ = nullptr;
  Function* winner_ = nullptr;
};

}  // namespace secc::middle
