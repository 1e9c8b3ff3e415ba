#include <algorithm>
#include <array>
#include <limits>
#include <utility>

#include "frontend/diagnostic_kinds.h"
#include "frontend/semantics/call_site.h"
#include "frontend/semantics/constants.h"
#include "frontend/semantics/conversions.h"
#include "support/error.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

struct RealBuiltin {
  std::string_view name;
  Builtin builtin;
  size_t operands;  ///< The arguments after these are constants.
  ir::RealOperation operation = {};
};

constexpr auto kRealBuiltins = std::to_array<RealBuiltin>({
    {"__secc_settle", Builtin::RealOperation, 1, ir::RealOperation::Settle},
    {"__secc_bits", Builtin::Bits, 1},
    {"__secc_real", Builtin::Bits, 2},
    {"__secc_like", Builtin::Like, 2},
    {"__secc_field", Builtin::RealOperation, 1, ir::RealOperation::Field},
    {"__secc_shift", Builtin::RealOperation, 2, ir::RealOperation::Shift},
    {"__secc_zeros", Builtin::RealOperation, 1, ir::RealOperation::Zeros},
    {"__secc_normalised", Builtin::RealOperation, 1, ir::RealOperation::Normalised},
    {"__secc_rounded", Builtin::RealOperation, 2, ir::RealOperation::Rounded},
    {"__secc_root", Builtin::RealOperation, 1, ir::RealOperation::Root},
});

constexpr std::string_view kPrecisionBuiltin = "__secc_precision";
constexpr std::string_view kNanBuiltin = "__secc_nan_constant";

}  // namespace

bool isRealBuiltin(std::string_view name, Location location, const Context& context) {
  return name == kPrecisionBuiltin || name == kNanBuiltin ||
         (context.reporter.isInLibrary(location) &&
          std::ranges::find(kRealBuiltins, name, &RealBuiltin::name) != kRealBuiltins.end());
}

ExpressionPtr checkRealBuiltin(CallSite& call) {
  auto& [name, arguments, location, context, stream] = call;
  if (name == kPrecisionBuiltin) return makeConstant(location, Type::intType(), context.precision);
  if (name == kNanBuiltin && context.precision != 0) {
    return context.fail(kFloatingPoint, location,
                        "fixed point has no `NAN`; state no precision, or use a flag");
  }
  if (name == kNanBuiltin)
    return makeReal(location, context.realType(true), std::numeric_limits<double>::quiet_NaN());

  const RealBuiltin& entry = *std::ranges::find(kRealBuiltins, name, &RealBuiltin::name);
  for (size_t at = 0; at < arguments.size(); ++at) {
    ExpressionPtr& argument = arguments[at];
    argument = toValue(std::move(argument), context);
    if (at >= entry.operands) {
      const std::optional<uint64_t> size = constantValue(*argument);
      ensure(size && *size <= ir::kWideBits, "our headers give constant widths");
      argument = makeConstant(location, Type::intType(), size.value_or(0));
    } else if (ir::isWide(entry.operation) || (name == "__secc_real" && at == 0)) {
      argument = convert(std::move(argument), Type::wide());
    }
  }
  Type result = entry.operation == ir::RealOperation::Settle || entry.builtin == Builtin::Like
                    ? arguments.front()->type
                    : Type::wide();
  if (name == "__secc_real") {  // The second argument only gives the type.
    result = arguments.back()->type;
    arguments.pop_back();
  }
  if (entry.builtin == Builtin::RealOperation) {
    arguments.push_back(
        makeConstant(location, Type::intType(), static_cast<uint64_t>(entry.operation)));
  }
  return call.finish(entry.builtin, result.unqualified());
}

}  // namespace secc::frontend
