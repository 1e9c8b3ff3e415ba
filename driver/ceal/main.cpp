#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <string_view>
#include <vector>

#include "driver/ceal/actions.h"
#include "driver/ceal/command_line.h"
#include "support/error.h"
#include "support/exit_status.h"

namespace {

using secc::ExitStatus;

ExitStatus report(ExitStatus status, const std::string& message) {
  std::cerr << "ceal: error: " << message << '\n';
  return status;
}

ExitStatus run(const std::vector<std::string_view>& words) {
  try {
    secc::ceal::perform(secc::ceal::parseCommandLine(words));
    return ExitStatus::Success;
  } catch (const secc::ceal::ProgramError& error) {
    return report(ExitStatus::Refused, error.what());
  } catch (const secc::InputError& error) {
    return report(ExitStatus::BadInput, error.what());
  } catch (const secc::RunError& error) {
    return report(ExitStatus::Fault, error.what());
  } catch (const std::bad_alloc&) {
    return report(ExitStatus::Fault, "out of memory");
  } catch (const std::exception& error) {
    return report(ExitStatus::Bug, std::string("this is a bug in ceal: ") + error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  return static_cast<int>(run({argv + 1, argv + argc}));
}
