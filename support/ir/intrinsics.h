#pragma once

#include <initializer_list>
#include <optional>
#include <span>

namespace llvm {
class CallInst;
class Function;
class Instruction;
class IRBuilderBase;
class LLVMContext;
class PointerType;
class StructType;
class Type;
class Value;
}  // namespace llvm

/// The three forms of a program in LLVM IR, and the calls that give them their meaning.
///
/// In all forms memory is made of cells. An integer of any width, or an address, takes one cell,
/// which counts as an `i64`; a cell is always accessed with one type. A global is `[n x i64]`, with
/// sign-extended initial values (true is -1) and no addresses among them. `bool` is `i1`.
///
/// SOURCE form, from the front end:
/// - A local that is one integer or pointer is an `alloca` of its type, stored to where it is
///   declared. Any other is `alloca [n x i64]`, with `Clear` where it is declared.
/// - A C pointer is the aggregate `pointerType`, built by `insertvalue`, in `kPointerCells` cells.
///   Addresses (`ptr`) come from objects, the heap, `Element`, `Field` and `extractvalue`; there
///   is no `getelementptr`. Structs are passed and returned through addresses of the caller's
///   temporaries, and copied cell by cell.
/// - Blocks are in source order: every edge leads forward, but for one back edge a loop, from its
///   last block to its first. The blocks between those two are the loop, also ones that leave it.
///   Terminators are `br`, one `ret` in the last block, and no others. C's conditions branch.
/// - Signed `+ - *` carry `nsw`. `Fault` precedes each division. `annotations.h` has the rest.
///
/// PREDICATED form, inside the middle end: no branch or address depends on a private value.
/// - It has SSA values, `getelementptr i64` with one index, and no aggregates.
/// - Every operation is total: a division by zero, a long shift or a broken `nsw` or `nuw` gives
///   some number, never poison. That happens only in switched-off code, after a fault, or where C
///   is undefined. So no LLVM pass that reasons about poison may run on this form.
/// - A predicate is an `i1` that is exact even in switched-off code. It is made of `select c, p,
///   false` (p and c, whatever c holds), `add nuw` (disjoint union) and `sub nuw` (p without part).
///
/// LOWERED form, for the back end: private values have `cipherType`, and only the `Cipher` calls,
/// the requests (`Select`, `Product`, `Split`), `phi`, `select` on an open condition, loads,
/// stores, calls and returns touch them.
/// - Open integers have 1 to 128 bits and wrap; divisors are not zero, and shifts are in range.
/// - A cell that is loaded as a ciphertext but holds an open integer gives its signed value.
/// - A null, `undef` or `poison` ciphertext is zero.
namespace secc::ir {

enum class Intrinsic {
  // All forms.
  Input,     ///< `iN (i32 input, i1 signed)`: the next open item on the port.
  Allocate,  ///< `ptr (i64 cells)`: zeroed cells that last the whole run. Only before `main`.
  Clear,     ///< `void (ptr, i64 cells)`: zeroes a whole local; the count is a constant.
  Print,     ///< `void (i32 site)`: starts an output record.
  Exit,      ///< `void (i32 status)`: ends the run. Code may follow it.

  // The heap, in all forms; `heap.h` turns these into plain code. Cells start at zero, and are
  // reused only within their pool. A ticket is a number that names one block, and no later one.
  Take,       ///< `i64 (i64 cells, i32 pool)`: the ticket of a new block, or 0 if there is no room.
  Block,      ///< `ptr (i64 ticket)`: its first cell; null for 0, and after `Release`.
  Release,    ///< `void (i64 ticket)`: lets its cells be reused. In source form it comes right
              ///< after the store that sets the block's flag.
  FreedFlag,  ///< `ptr (i64 ticket)`: a cell that lasts the whole run. In source form the address
              ///< of some cell of the block follows, to tell the analysis which object it is.
  Borrow,     ///< `ptr (i64 cells, i32 pool, i32 site)`: cells that last until this call is made
              ///< again, or its function returns. With no room it faults, even if switched off.
  LocalTicket,  ///< `i64 (i32 site)`: a ticket for one life of a local. Its block is empty, and is
                ///< released as that of a `Borrow` is.

  // Source and predicated forms.
  PrivateInput,     ///< `iN (i32 input, i1 signed)`; lowered, `cipher (i32 input)`.
  PrivateConstant,  ///< `iN (i64 index, i1 signed)`: one of `Program::privateConstants`, by an
                    ///< open index; lowered, `cipher (i64 index)`. In predicated form an open `iN`
                    ///< may follow, to be added: the first constant is then 0.
  Random,           ///< `iN ()`: a new private number, uniform over the N <= 64 bits; lowered,
                    ///< `cipher (i32 N)`. It has an effect, so no two calls are ever made one.
  PrintValue,       ///< `void (iN, i1 signed, i32 bits)`: the next value of the record, of which
                    ///< the low `bits` are printed. A string is its count, then its characters.
  OutOfRange,  ///< `i1 (iN)`: whether a signed overflow has taken a private value out of its range.
  InRange,     ///< `iN (iN)`: the same value, after a fault on `OutOfRange`.
  Fault,       ///< `void (i1 happens, i32 site)`. Past the source form, `happens` is open.
  Real,        ///< An operation on reals: see `reals.h`.

  // Source form.
  Element,  ///< `ptr (ptr base, i64 index, i64 count, i64 stride, i32 site)`: the address
            ///< base + index * stride, or a fault unless 0 <= index < count. Only here may private
            ///< data make an address.
  Field,    ///< `ptr (ptr, i64 cells)`: a struct's field, at a constant offset.
  Extent,  ///< `i64 (ptr base, i64 count)`: `count`. It says that `base` becomes part of a pointer.
  Address,   ///< `i64 (pointer, i64 stride)`: a number that orders pointers, and is 0 for null.
  Lifetime,  ///< `void (ptr local, i1 starts)`: the life of a local starts or ends. One that has
             ///< no such marks lives until its function returns.
  Alive,     ///< `void (i1 isDead, ptr base, i32 site)`: faults if the object has died. The base is
             ///< extracted from a pointer, for the next `Element` alone. See `secrecy/lifetimes.h`.
  OpenOr,    ///< `i64 (i64 value, i64 limit)`: `value` if that is open, else the open `limit`.
  Private,   ///< `iN (iN)`: the same value, private from here on.
  Open,      ///< `iN (iN)`: the same value, promised to be open.
  OpenPointee,  ///< `void (ptr base, i64 offset)`: promises that this field of the pointee is open.
  Bound,  ///< `void (i1 exhausted, i32 site)`: follows a loop's test. If `exhausted`, which must be
          ///< open, it faults and the loop ends: a branch on it to the loop's exit comes next.

  // Predicated form.
  Update,  ///< `iN (i1 c, iN new, iN old, iN known)`: `c ? new : old`; c implies old == known.
  PrivateFault,  ///< `void (i1 predicate, i32 site)`; lowered, it takes a ciphertext.

  // Predicated form, until `middle/lookup` expands them into scans.
  Subscript,  ///< `ptr (ptr base, i64 index, i64 count, i64 stride)`: base + index * stride, for a
              ///< private index. Out of range, a load finds the nearest element.
  Masked,     ///< `ptr (ptr subscript, i1 enabled)`: the address of one store, which has an effect
              ///< only
              ///< if enabled. A load from it starts a chain of single uses that ends in that store.
  Pick,       ///< `iN (i64 index, iN entry...)`: the entry at that index, or the nearest.

  // Lowered form.
  CipherConstant,  ///< `cipher (i256 constant)`, signed.
  CipherLift,      ///< `cipher (iN)`: the signed value of an open integer, for N > 1.
  CipherAdd,       ///< `cipher (cipher, cipher)`.
  CipherSubtract,  ///< `cipher (cipher, cipher)`.
  CipherScale,     ///< `cipher (cipher, iN factor)`: signed, constant or not, 1 < N <= 256.
  Select,   ///< `{cipher...} (i32 p, cipher x, cipher y...)`: G(x, y) for the first p values and
            ///< G(-x, y) for the rest, on one sign test. Used only by `extractvalue`.
            ///< `boundOf` in `lowered.h` bounds x and each y.
  Product,  ///< `cipher (cipher x, cipher y)`: x times y. Only at `-O3`, as is the next.
  Split,    ///< `{cipher...} (cipher x, i32 port::Field...)`: those fields of x. Used as `Select`.
  Output,   ///< `void (i32 port::ValueFormat, cipher or iN)`: a `Value` record; iN is sent signed.

  // Inside the lowering only.
  IfPositive,  ///< `cipher (cipher x, cipher y)`: G(x, y).
  IfNegative,  ///< `cipher (cipher x, cipher y)`: G(-x, y).
  IfZero,      ///< `cipher (cipher x, cipher y)`: y - G(x, y) - G(-x, y).
  BitField,    ///< `cipher (cipher x, i32 port::Field)`.
};

/// `{ptr base, i64 index, i64 count, i64 ticket}`: element `index` of the `count` that start at
/// `base`. The ticket is 0 if no use of it can come too late. The null pointer is all zeros.
llvm::StructType* pointerType(llvm::LLVMContext& context);
enum PointerPart : unsigned { kBase, kIndex, kCount, kTicket, kPointerParts };
/// The cells after the parts are for the middle end, which keeps a private offset there.
inline constexpr unsigned kPointerCells = kPointerParts + 5;
/// What a pointer counts as in the limits on variables.
inline constexpr unsigned kCountedPointerCells = 3;

/// How the name of a string literal's global begins.
inline constexpr const char* kLiteralName = "string.";
bool isStringLiteral(const llvm::Value* address);

/// An opaque ciphertext: `ptr addrspace(1)`.
llvm::PointerType* cipherType(llvm::LLVMContext& context);
bool isCipher(const llvm::Type* type);

/// Emits a call, declaring the intrinsic for these types if need be. A null `result` is `void`.
llvm::CallInst* emit(llvm::IRBuilderBase& builder, Intrinsic intrinsic, llvm::Type* result,
                     std::span<llvm::Value* const> arguments);
llvm::CallInst* emit(llvm::IRBuilderBase& builder, Intrinsic intrinsic, llvm::Type* result,
                     std::initializer_list<llvm::Value*> arguments);

/// The intrinsic that `value` calls or declares, if any. Names are `secc.NAME` or
/// `secc.NAME.TYPES`.
std::optional<Intrinsic> intrinsicOf(const llvm::Value* value);

/// The defined function that `instruction` calls, if any.
const llvm::Function* calleeOf(const llvm::Instruction& instruction);

/// Whether `value` is the `Input` that tells how many rows an input of unstated length has.
bool countsRows(const llvm::Value* value);

/// Whether all can know this open value: it is plainly made of constants and counts of rows.
bool followsFromLengths(const llvm::Value* value, unsigned depth = 0);

/// Whether `address` is a local, a global or an `Allocate`.
bool isObject(const llvm::Value* address);

}  // namespace secc::ir
