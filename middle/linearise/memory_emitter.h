#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "middle/linearise/emission.h"
#include "middle/linearise/rewrites.h"

namespace secc::middle {

/// Emits addresses, pointers, loads and stores: checks and multiplexers. An integer at a private
/// index gets a `Subscript`. A pointer there is scanned at once, since its open parts are merged.
///
/// Code that is switched off, or that follows a private fault, may compute any index. An access
/// that is out of range, or whose object has died, then goes to a scratch cell.
class MemoryEmitter {
 public:
  explicit MemoryEmitter(Emission& out) : out_(out) {}

  void emitAlive(const CallInst& check);
  void emitElement(const CallInst& element);
  void emitField(const CallInst& field);
  void emitExtent(const CallInst& extent);
  void emitInsert(const llvm::InsertValueInst& insert);
  void emitExtract(const llvm::ExtractValueInst& extract);
  void emitAddress(const CallInst& address);
  void emitLoad(const LoadInst& load);
  void emitStore(const StoreInst& store, const Rewrites& rewrites);

  /// Plain accesses to consecutive cells, in consecutive regions.
  Parts loadParts(const Layout& layout, Value* address, unsigned region);
  void storeParts(const Layout& layout, const Parts& parts, Value* address, unsigned region);

 private:
  /// A subscript that is not yet added to its address: a private one, or one that private data may
  /// yet choose.
  struct Row {
    Value* index;
    Value* count;
    Value* stride;
    bool isPrivate;
  };

  /// What an address stands for besides its value, in which the index of each row is taken as 0.
  struct Path {
    SmallVector<Row, 1> rows;
    Value* isOutside = nullptr;  ///< Open: it leads to no cell of its object.
    Value* isNull = nullptr;     ///< Private: it is the base of a null pointer.
  };

  /// The cells that one load or store of the source may touch. All its rows are private.
  struct Access {
    Path path;
    Value* address;
    Layout layout;
    unsigned region;
  };

  /// What `source` stores, with an open value made a secret if its target asks for that.
  Parts concealed(const StoreInst& source);
  Path pathOf(const Value* address) const;
  Path pathInto(const Value* pointer);
  /// Adds the open rows to `address`, and drops them.
  Value* settle(Value* address, Path& path);
  Access accessTo(const Value* address, Type* type);
  /// `enabled` is the predicate of a store at private indices.
  Value* cellAt(const Access& access, Value* address, const Part& part, ArrayRef<Row> rows = {},
                Value* enabled = nullptr);
  Value* loadCell(const Access& access, const Part& part, Value* cell);
  Parts load(const Access& access, Value* address);
  void store(const Access& access, Value* address, const Parts& parts);

  Parts loadChosen(const Access& access, const Layout& result);
  Parts readScan(const Access& access, const Layout& result, Value* address, unsigned depth);
  void writeScan(const Access& access, Value* address, unsigned depth, Value* enabled,
                 const Parts& stored);
  void forEach(uint64_t first, Value* count, llvm::function_ref<void(Value*)> body);

  Emission& out_;
  DenseMap<const Value*, Path> paths_;
};

}  // namespace secc::middle
