// What the middle end relies on in the IR.
#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include "support/ir/annotations.h"
#include "support/ir/intrinsics.h"
#include "tests/frontend/compiled.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

void expectSourceOrder(const llvm::Function& function) {
  std::map<const llvm::BasicBlock*, size_t> positions;
  for (const llvm::BasicBlock& block : function) positions.emplace(&block, positions.size());
  std::map<const llvm::BasicBlock*, int> backEdges;
  for (const llvm::BasicBlock& block : function) {
    EXPECT_TRUE(block.isEntryBlock() || !llvm::pred_empty(&block));
    for (const llvm::BasicBlock* successor : llvm::successors(&block)) {
      if (positions[successor] > positions[&block]) continue;
      EXPECT_EQ(++backEdges[successor], 1);
      EXPECT_EQ(block.getSingleSuccessor(), successor);
    }
  }
}

void expectSourceForm(const llvm::Instruction& instruction) {
  const llvm::BasicBlock& block = *instruction.getParent();
  EXPECT_NE(ir::locationOf(instruction).line, 0U);
  EXPECT_FALSE((llvm::isa<llvm::GetElementPtrInst, llvm::PHINode, llvm::SwitchInst>(instruction)));
  EXPECT_TRUE(!llvm::isa<llvm::AllocaInst>(instruction) || block.isEntryBlock());
  EXPECT_TRUE(!llvm::isa<llvm::ReturnInst>(instruction) || &block == &block.getParent()->back());
  EXPECT_TRUE(!instruction.isTerminator() || instruction.getNumSuccessors() < 2 ||
              ir::purposeOf(instruction));
  for (const llvm::Value* operand : instruction.operands()) {
    EXPECT_FALSE(llvm::isa<llvm::UndefValue>(operand));
  }
}

TEST(SourceForm, HoldsForEveryTestProgram) {
  size_t checked = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator("../programs")) {
    if (entry.path().extension() != ".sc") continue;
    SCOPED_TRACE(entry.path());
    std::ostringstream text;
    text << std::ifstream(entry.path()).rdbuf();
    const Compiled compiled(text.str(), {{}, {}, true}, entry.path());
    if (!compiled.program) continue;
    ++checked;
    for (const llvm::Function& function : *compiled.program->module) {
      expectSourceOrder(function);
      for (const llvm::Instruction& instruction : llvm::instructions(function)) {
        expectSourceForm(instruction);
      }
    }
  }
  EXPECT_GT(checked, 30U);
}

/// `LINE SUBJECT` for each call of `intrinsic` in `main`.
std::vector<std::string> marksOf(const std::string& text, Intrinsic intrinsic) {
  const Compiled compiled(text);
  std::vector<std::string> marks;
  for (const llvm::Instruction& instruction :
       llvm::instructions(*compiled.program.value().module->getFunction("main"))) {
    if (ir::intrinsicOf(&instruction) != intrinsic) continue;
    marks.push_back(std::to_string(ir::locationOf(instruction).line) + " " +
                    ir::purposeOf(instruction).value().subject);
  }
  return marks;
}

TEST(SourceForm, EveryWayIntoSomethingOpenIsMarked) {
  const std::string text = "struct S { int a; open int b; } s, t; void f(open int n) {}\n" +
                           inMain("s = t;\nf(1);\nreturn (open int)2;");
  EXPECT_THAT(marksOf(text, Intrinsic::Open), ElementsAre("3 s.b", "4 n", "5 (cast)", "5 main"));
}

TEST(SourceForm, APrototypesPromiseHoldsInTheDefinition) {
  EXPECT_THAT(marksOf("void f(open int); void f(int n) {}\n" + inMain("f(1);"), Intrinsic::Open),
              ElementsAre("3 n"));
}

TEST(SourceForm, APointeeIsMarkedOnlyWhereItBecomesOpen) {
  const std::string text = inMain("int a[2]; open int b[2];\nopen int *p = a;\np = b;\np = 0;");
  EXPECT_THAT(marksOf(text, Intrinsic::OpenPointee), ElementsAre("3 p"));
}

TEST(SourceForm, PrivateMarksStandOnTheDeclaration) {
  EXPECT_THAT(marksOf("private int x;\n" + inMain("x++;"), Intrinsic::Private),
              ElementsAre("1 x", "1 x"));
}

TEST(SourceForm, LeavesTakeEveryIndexAsZero) {
  const Compiled compiled("struct { int *p; struct { open int a[4]; private int b; } in[2]; } s;" +
                          inMain("s.p = 0;"));
  EXPECT_THAT(ir::variableOf(*compiled.program.value().module->getNamedGlobal("s")).value().leaves,
              ElementsAre(FieldsAre(0, "s.p", ir::Qualifier::Inferred, std::nullopt),
                          FieldsAre(ir::kPointerCells, "s.in.a", ir::Qualifier::Open, std::nullopt),
                          FieldsAre(ir::kPointerCells + 4, "s.in.b", ir::Qualifier::Private,
                                    std::nullopt)));
}

TEST(Manifest, ListsInputsInSourceOrder) {
  const Compiled compiled("input private unsigned char a[][3]; input open _Bool b;" + inMain(""));
  const auto unsignedInput = [](const char* name, bool isPrivate, unsigned bits, auto shape) {
    return FieldsAre(name, isPrivate, bits, false, shape, 0, false, IsEmpty(), "", IsEmpty(), false,
                     false, false);
  };
  EXPECT_THAT(compiled.program.value().manifest.inputs,
              ElementsAre(unsignedInput("a", true, 8, ElementsAre(0, 3)),
                          unsignedInput("b", false, 1, IsEmpty())));
}

TEST(Manifest, OverflowIsLeftToTheLoweringUnlessChecked) {
  const std::string text = inMain("int n = 1; int x = 2147483647 + n; return 4 / 2;");
  EXPECT_THAT(Compiled(text).program.value().manifest.faults, IsEmpty());
  EXPECT_THAT(Compiled(text, {{}, {}, true}).program.value().manifest.faults,
              ElementsAre(FieldsAre(SourceLocation{"test.sc", 2, 31}, "signed overflow in `+`")));
}

TEST(Manifest, OverflowOfConstantsIsAFaultUnlessItWraps) {
  const std::string text = inMain("const int x = 2147483647 + 1; return 4 / 2;");
  EXPECT_THAT(Compiled(text).program.value().manifest.faults,
              ElementsAre(FieldsAre(SourceLocation{"test.sc", 2, 26}, "signed overflow in `+`")));
  EXPECT_THAT(Compiled(text, {{}, {}, false, true}).program.value().manifest.faults, IsEmpty());
}

}  // namespace
}  // namespace secc::frontend
