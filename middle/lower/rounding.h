#pragma once

#include "middle/lower/private_arithmetic.h"
#include "support/ir/reals.h"

namespace secc::middle {

/// `RealOperation::Rounded`. It normalises, makes a subnormal and rounds with a single shift.
/// Checked by: tests/driver/test_floats.py.
Number roundToFormat(Circuit& circuit, const Number& x, const Number& least, ir::Rounding format);

}  // namespace secc::middle
