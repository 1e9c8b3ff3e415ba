#include <string>

#include "backend/assembler/assembler.h"
#include "backend/codegen/emit_ceal.h"
#include "frontend/frontend.h"
#include "middle/middle.h"
#include "runtime/crypto/paillier.h"
#include "tests/fuzz/targets.h"

namespace secc::fuzz {
namespace {

void secureC(std::string_view bytes) {
  Diagnostics diagnostics;
  accepts([&] {
    auto program = frontend::compile({{"fuzz.sc", std::string(bytes)}}, {}, diagnostics);
    ensure(program.has_value() != diagnostics.hasErrors(), "a source is compiled or refused");
    if (program) middle::lowerProgram(*program, {}, diagnostics);
    if (diagnostics.hasErrors()) return;
    const mpz_class anyModulus = (mpz_class(1) << runtime::kMinKeyBits) - 1;
    backend::emitCeal(*program, {anyModulus, std::nullopt}, diagnostics);
  });
  for (const Diagnostic& diagnostic : diagnostics.all()) diagnostics.render(diagnostic, false);
}

void ceal(std::string_view bytes) {
  accepts([&] { assembler::assemble(bytes, "fuzz.sca"); });
}

}  // namespace

Targets targets() {
  return {{"secure-c", secureC}, {"ceal", ceal}};
}

}  // namespace secc::fuzz
