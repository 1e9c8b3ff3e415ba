#pragma once

#include <optional>
#include <vector>

#include "middle/ir.h"

/// What the secrecy analysis leaves on the predicated form. Privacy starts at `PrivateInput` and at
/// these marks, and flows through operands; nothing else is private.
namespace secc::middle {

/// Marks a load or a parameter that may give a private value; or a `PrintValue` whose value must
/// leave encrypted, even if the machine turns out to hold it in the open.
void markPrivate(Value& value);
bool isMarkedPrivate(const Value& value);

void markPrivateResult(Function& function);
bool hasPrivateResult(const Function& function);

/// Marks a G whose x is 0 or 1 wherever it is live, so that the product of x and y would do.
void markGate(Instruction& test);
bool isGate(const Instruction& test);

/// An operation of the source form, from which one of the predicated form was copied.
struct Origin {
  unsigned number = 0;
  bool isUnchecked = false;  ///< It is signed arithmetic, and no check finds its overflow.
};

/// An operation has several origins if equal ones were merged, and none if a pass made it.
void setOrigin(Instruction& operation, std::optional<Origin> origin);
std::vector<Origin> originsOf(const Instruction& operation);
void addOrigins(Instruction& operation, const Instruction& other);
bool isUnchecked(const Instruction& operation);

/// Marks a cast that a pass made, and that is right only if no operand has overflowed.
void markNeedsOperandsInRange(Instruction& operation);
bool needsOperandsInRange(const Instruction& operation);

/// Marks a difference that a pass made, and that it knows to lie between 0 and `limit`.
void setLimit(Instruction& difference, unsigned limit);
std::optional<unsigned> limitOf(const Value& value);

/// Every load and store is in a region. Accesses in different regions never touch the same cell,
/// and those in one region have one type. Regions are numbered from 0, across the module.
void setRegion(Instruction& access, unsigned region);
unsigned regionOf(const Instruction& access);

LoadInst* emitLoad(llvm::IRBuilderBase& builder, Type* type, Value* address, unsigned region,
                   bool isPrivate);
void emitStore(llvm::IRBuilderBase& builder, Value* value, Value* address, unsigned region);

/// What some blocks do to memory.
struct RegionUse {
  explicit RegionUse(SmallVector<const BasicBlock*> blocks);

  DenseSet<unsigned> written;  ///< In calls too.
  DenseSet<unsigned> touchedByCalls;
};

/// Marks a load of a ciphertext that may also find an open integer, stored in that other region.
void setOpenRegion(Instruction& load, unsigned region);
std::optional<unsigned> openRegionOf(const Instruction& load);

/// A number above every region of the module.
unsigned countRegions(const Module& module);

/// The regions that have cells in a global.
void setRegions(GlobalVariable& global, const std::vector<unsigned>& regions);
std::vector<unsigned> regionsOf(const GlobalVariable& global);

/// A zeroed global that no program names.
GlobalVariable* newBuffer(Module& module, uint64_t cells, const llvm::Twine& name,
                          const std::vector<unsigned>& regions = {});

/// Switched-off code sends an access that is out of range to its region's scratch cell, by
/// `select outOfRange, scratch, address`.
inline constexpr const char* kScratchName = "secc.scratch";
bool isScratchCell(const Value& address);
/// Strips that `select`.
Value* undiverted(Value* address);

}  // namespace secc::middle
