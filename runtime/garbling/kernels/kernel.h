#pragma once

#include <cstddef>
#include <vector>

#include "runtime/garbling/label.h"

/// The inner loops of gates and transfers, once for each set of instructions. All kernels give the
/// same bytes, and run in constant time. Pointers to `char` need no alignment.
namespace secc::runtime {

/// A key of AES-128, in the form of the kernel that expanded it.
struct AesKey {
  Label rounds[11];
};

/// A seed tree has 2^this leaves, and makes so many columns of the transfers' matrix.
inline constexpr unsigned kTreeDepth = 4;
inline constexpr unsigned kTreeLeaves = 1U << kTreeDepth;
inline constexpr unsigned kColumns = 128;
/// A column is a multiple of so many blocks of 128 bits, which fills the widest vector.
inline constexpr size_t kBlocksAtOnce = 4;

/// H(x, i) = π(π(x) ⊕ i) ⊕ π(x), with AES under `key` as π: the tweakable correlation-robust hash
/// of Guo, Katz, Wang and Yu (2020). Tweaks count up from `tweak`, in its low half.
struct Hasher {
  const AesKey* key;
  Label tweak;
};

/// A carry that ripples through z − r, or through the test z ≠ r, in many lanes. It takes the table
/// and the tweaks of `bits` − 1 rows of `lanes` AND gates.
struct Ripple {
  size_t lanes;
  size_t bits;
  const Label* r;  ///< Lane by lane.
  const uint64_t*
      z;  ///< The garbler's: the low 64 bits of every lane, then the next 64, and so on.
  bool isTest;
  Label borrow;   ///< Into a difference.
  size_t lowest;  ///< `out` gets each lane's bits from this one on. A test has the last alone.
  Label* out;
};

struct GateKernel {
  AesKey (*expand)(Label key);

  /// out[i] = H(in[i] ⊕ offset). It takes `count` tweaks.
  void (*hash)(Hasher hasher, const Label* in, Label offset, size_t count, Label* out);
  /// The same for `copies` of each label in a row, at half the work. It may write up to
  /// `kBlocksAtOnce` labels too many.
  void (*hashCopies)(Hasher hasher, const Label* in, Label offset, size_t count, size_t copies,
                     Label* out);

  /// `count` AND gates, as half gates. Each takes two tweaks, and two labels of the table.
  void (*garble)(Hasher hasher, Label offset, const Label* a, const Label* b, size_t count,
                 char* table, Label* out);
  void (*evaluate)(Hasher hasher, Label zeros, const Label* a, const Label* b, size_t count,
                   const char* table, Label* out);

  void (*garbleRipple)(Hasher hasher, Label offset, const Ripple& ripple, char* table);
  void (*evaluateRipple)(Hasher hasher, Label zeros, const Ripple& ripple, const char* table);

  /// Each leaf gives a stream of `blocks` blocks, from `counter` on. Column j becomes the XOR of
  /// the streams whose number has bit j set, and `total` the XOR of all.
  void (*expandTree)(const AesKey* leaves, Label counter, size_t blocks, Label* columns,
                     Label* total);

  /// Σ x[i]·y[i] in GF(2^128), modulo t^128 + t^7 + t^2 + t + 1.
  Label (*innerProduct)(const Label* x, const Label* y, size_t blocks);

  /// The rows of the bit matrix whose `kColumns` columns lie one after the other.
  void (*transpose)(const Label* columns, size_t blocks, Label* rows);
};

extern const GateKernel kVaes512Kernel;
extern const GateKernel kVaes256Kernel;
extern const GateKernel kAesNiKernel;
extern const GateKernel kPortableGateKernel;

/// Those that this processor can run and SECC_KERNEL allows, fastest first.
std::vector<const GateKernel*> availableGateKernels();
const GateKernel& chosenGateKernel();

}  // namespace secc::runtime
