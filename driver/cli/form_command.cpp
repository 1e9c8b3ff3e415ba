#include "driver/cli/commands.h"
#include "driver/cli/console.h"
#include "driver/cli/files.h"
#include "driver/form/form.h"
#include "support/file.h"

namespace secc::driver {

ExitStatus formCommand(const Options& options) {
  checkOutputs(options);
  Console console;
  const api::FormOptions form{options.title, options.instructions, options.cells};
  writeFile(options.output, api::formPage(loadProgram(options.program), form, console));
  return ExitStatus::Success;
}

}  // namespace secc::driver
