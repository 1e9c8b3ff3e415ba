#pragma once

#include "driver/api/secc.h"
#include "frontend/editing.h"

namespace secc::api {

using MiddleEnd = std::function<void(ir::Program&, const middle::Options&, Diagnostics&)>;

/// Runs the front end, and then `middleEnd`. Throws `ProgramRefused` after an error.
Program translate(const std::vector<Source>& sources, const CompileOptions& options, bool needsMain,
                  const MiddleEnd& middleEnd, Observer& observer,
                  frontend::EditorView* view = nullptr);

}  // namespace secc::api
