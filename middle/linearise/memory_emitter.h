#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

#include "middle/linearise/emission.h"
#include "middle/linearise/rewrites.h"

namespace secc::middle {

/// Emits addresses, loads and stores: checks, multiplexers, and scans for private indices.
///
/// Code that is switched off, or that follows a private fault, may compute any index. An access
/// that is out of range then goes to a scratch cell.
class MemoryEmitter {
 public:
  explicit MemoryEmitter(Emission& out) : out_(out) {}

  void emitElement(const llvm::CallInst& element);
  void emitField(const llvm::CallInst& field);
  void emitExtent(const llvm::CallInst& extent);
  void emitLoad(const llvm::LoadInst& load);
  void emitStore(const llvm::StoreInst& store, const Rewrites& rewrites);

  /// Plain accesses to consecutive cells, in consecutive regions.
  Parts loadParts(llvm::Type* type, llvm::Value* address, unsigned region);
  void storeParts(const Parts& parts, llvm::Value* address, unsigned region);

 private:
  struct PrivateIndex {
    llvm::Value* index;
    llvm::Value* count;
    llvm::Value* stride;
  };

  /// What an address stands for besides its value, in which each private index is taken as 0.
  struct Path {
    llvm::SmallVector<PrivateIndex, 1> privateIndices;
    llvm::Value* isOutside = nullptr;  ///< Open: it leads to no cell of its object.
  };

  /// The cells that one load or store of the source may touch.
  struct Access {
    Path path;
    llvm::Type* type;
    unsigned region;
    bool holdsPrivate;
  };

  using NewValue = llvm::function_ref<llvm::Value*(llvm::Value* old)>;

  Path pathOf(const llvm::Value* address) const;
  Access accessTo(const llvm::Value* address, llvm::Type* type) const;
  Access plainAccess(llvm::Type* type, unsigned region) const;
  llvm::Value* cellAt(const Access& access, llvm::Value* address, unsigned part);
  Parts load(const Access& access, llvm::Value* address);
  void store(const Access& access, llvm::Value* address, const Parts& parts);

  llvm::Value* readScan(const Access& access, llvm::Value* address, unsigned depth);
  void writeScan(const Access& access, llvm::Value* address, unsigned depth, llvm::Value* enabled,
                 NewValue newValue);
  void forEach(uint64_t first, llvm::Value* count, llvm::function_ref<void(llvm::Value*)> body);

  Emission& out_;
  llvm::DenseMap<const llvm::Value*, Path> paths_;
};

}  // namespace secc::middle
