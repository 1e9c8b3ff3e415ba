#include "frontend/irgen/module_emitter.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>
#include <sstream>

#include "frontend/irgen/code.h"
#include "frontend/known_names.h"
#include "support/ir/intrinsics.h"
#include "support/ir/reals.h"

namespace secc::frontend {
namespace {

std::unordered_set<const Reach*> findExiting(const Unit& unit, bool exitsIndirectly) {
  std::vector<const Reach*> callers;
  for (const Reach& reach : unit.reaches) {
    if (reach.callsExit || (exitsIndirectly && reach.callsIndirectly)) callers.push_back(&reach);
  }
  return allThatLeadTo(callers);
}

uint64_t lowBits(uint64_t value, unsigned width, bool isSigned) {
  const llvm::APInt bits = llvm::APInt(64, value).trunc(width);
  return isSigned ? bits.getSExtValue() : bits.getZExtValue();
}

uint64_t asCell(uint64_t value, const Type& type) {
  return type.isBool() ? -value : IntegerFormat{type.format().bits, true}.convert(value);
}

llvm::APInt floatBits(double value, const Type& type) {
  const unsigned bits = type.format().bits;
  if (bits == 32) return llvm::APInt::floatToBits(static_cast<float>(value));
  if (bits == 64) return llvm::APInt::doubleToBits(value);
  // The extended format is binary128 with a shorter significand.
  llvm::APFloat quadruple(value);
  bool isInexact = false;
  quadruple.convert(llvm::APFloat::IEEEquad(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  return quadruple.bitcastToAPInt().extractBits(bits, 128 - bits);
}

}  // namespace

ModuleEmitter::ModuleEmitter(ir::Program& program, const Unit& unit, const Options& options,
                             unsigned precision, Reporter& reporter)
    : program_(program),
      unit_(unit),
      options_(options),
      precision_(precision),
      reporter_(reporter) {
  llvm::Module& module = *program.module;
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder builder(module);
  debugUnit_ = builder.createCompileUnit(llvm::dwarf::DW_LANG_C11, debugFile(0), "secc", false, "",
                                         0, "", llvm::DICompileUnit::LineTablesOnly);
  builder.finalize();
  for (const Function& function : unit.functions) {
    if (reporter.isInLibrary(function.location)) routines_.emplace(function.name, &function);
  }
  if (!options.hasPrivateOutput) return;
  exiting_ = findExiting(unit, false);
  exitsIndirectly_ = std::ranges::any_of(unit.functions, [&](const Function& function) {
    return function.address != nullptr && exiting_.contains(function.reach);
  });
  if (exitsIndirectly_) exiting_ = findExiting(unit, true);
}

bool ModuleEmitter::mayExit(const Function& function) const {
  return function.reach != nullptr ? exiting_.contains(function.reach) : exitsIndirectly_;
}

Type ModuleEmitter::inMemory(const Type& pointer) const {
  for (const Type& stored : unit_.storedPointers) {
    if (stored.isStoredLike(pointer)) return stored;
  }
  return pointer;
}

llvm::Type* ModuleEmitter::typeOf(const Type& type) const {
  llvm::LLVMContext& context = *program_.context;
  if (type.isFixedPoint()) ir::setPrecision(*program_.module, precision_);
  if (type.isNumber()) return llvm::Type::getIntNTy(context, type.format().bits);
  if (type.isPointer()) return ir::pointerType(context);
  return type.isVoid() ? llvm::Type::getVoidTy(context) : llvm::PointerType::get(context, 0);
}

llvm::ConstantInt* ModuleEmitter::realConstant(double value, const Type& type,
                                               Location location) const {
  if (type.isFloating()) return llvm::ConstantInt::get(*program_.context, floatBits(value, type));
  const double largest = std::ldexp(1, kRealWholeBits) - 1;
  const bool isTooLarge = std::abs(value) >= largest + 1;
  const double units = std::round(
      std::ldexp(isTooLarge ? std::copysign(largest, value) : value, static_cast<int>(precision_)));
  if ((isTooLarge || (units == 0 && value != 0)) && !reporter_.isInLibrary(location)) {
    std::ostringstream text;
    text << value;
    if (isTooLarge) {
      reporter_.report(
          kConstantOverflow, location,
          text.str() + " is too large for a real, and is cut to a magnitude of 2^48 - 1");
    } else {
      reporter_.report(kConstantUnderflow, location,
                       text.str() + " becomes 0 with " + std::to_string(precision_) +
                           " bits after the point; raise the precision, or use a larger unit");
    }
  }
  return llvm::ConstantInt::get(typeOf(type)->getContext(),
                                llvm::APIntOps::RoundDoubleToAPInt(units, ir::kRealTypeBits));
}

/// Writes the numbers of a static initialiser that are not private. Gives false if one has no
/// cell of its own, or is too large for that. `width` is that of a bit-field.
bool ModuleEmitter::fillCells(std::span<uint64_t> cells, const Type& type,
                              const Initializer& initializer, unsigned width) const {
  if (type.isUnion() || type.isInt128()) return false;
  if (type.isNumber() && type.secrecy() != Qualifier::Private && initializer.value != nullptr) {
    uint64_t value = initializer.value->as<Constant>()->value;
    if (width != 0 && !type.isBool()) value = lowBits(value, width, type.format().isSigned);
    if (type.isInteger()) {
      cells[0] = asCell(value, type);
      return true;
    }
    const auto real = std::bit_cast<double>(value);
    if (type.isFloating()) {
      cells[0] = floatBits(real, type).getSExtValue();
      return true;
    }
    if (std::abs(real) >= std::ldexp(1, static_cast<int>(62 - precision_))) return false;
    const int64_t units = realConstant(real, type, initializer.value->location)->getSExtValue();
    cells[0] = units;
    cells[1] = units < 0 ? UINT64_MAX : 0;
  }
  bool fits = true;
  for (const auto& [position, part] : initializer.parts) {
    const Field* field = type.isStruct() ? &type.definition().fields[position] : nullptr;
    const uint64_t offset = field != nullptr ? field->offset : position * type.element().cells();
    fits &= fillCells(cells.subspan(offset), type.part(position), part,
                      field != nullptr ? field->width : 0);
  }
  return fits;
}

llvm::Function* ModuleEmitter::functionFor(const Variant& variant) {
  const Function& function = *variant.function;
  llvm::Function*& emitted =
      functions_[{&function, variant.allocated.isValid() ? tagOf(variant.allocated) : 0,
                  variant.call ? reporter_.resolve(*variant.call) : SourceLocation()}];
  if (emitted != nullptr) return emitted;
  std::vector<llvm::Type*> parameters;
  if (function.result.isStruct()) parameters.push_back(typeOf(function.result));
  for (const Variable* parameter : function.parameters) {
    parameters.push_back(typeOf(parameter->type));
  }
  // The depth that `--bound` limits. The routines of floating point never lead to a recursion.
  if (!options_.unboundedCalls.empty() &&
      !reporter_.fileName(function.location.file).starts_with("<__float"))
    parameters.push_back(typeOf(Type::longType()));
  llvm::Type* result = typeOf(function.result.isStruct() ? Type::voidType() : function.result);
  llvm::StringRef name = function.name;
  if (variant.call && name.consume_front(kPreludePrefix)) name.consume_back(kDiffersSuffix);
  emitted = addFunction(name.str(), llvm::FunctionType::get(result, parameters, false),
                        function.location);
  emitted->setLinkage(llvm::Function::InternalLinkage);
  pendingFunctions_.push_back(variant);
  return emitted;
}

llvm::Function* ModuleEmitter::addFunction(const std::string& name, llvm::FunctionType* type,
                                           Location location) {
  auto* function =
      llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, *program_.module);
  llvm::DIBuilder builder(*program_.module, true, debugUnit_);
  llvm::DIFile* file = debugFile(location.file);
  function->setSubprogram(builder.createFunction(
      file, name, "", file, location.line,
      builder.createSubroutineType(builder.getOrCreateTypeArray({})), location.line,
      llvm::DINode::FlagZero, llvm::DISubprogram::SPFlagDefinition));
  return function;
}

llvm::GlobalVariable* ModuleEmitter::globalFor(const Variable& variable) {
  llvm::GlobalVariable*& global = globals_[&variable];
  if (global != nullptr) return global;
  const Type& type = variable.storedType();
  global = addGlobal(variable.text ? ir::kLiteralName : variable.name, type.cells());
  describe(*global, variable);
  if (type.qualifiers().conceals || (variable.storedAs && variable.initializer)) {
    if (variable.storage != Storage::Input) pendingGlobals_.push_back({&variable, false});
    return global;
  }
  if (!variable.text && !variable.initializer) return global;
  std::vector<uint64_t> cells;
  if (variable.text) {
    for (const unsigned char byte : *variable.text) cells.push_back(asCell(byte, Type::charType()));
  }
  cells.resize(type.cells());
  const bool numbersFit = !variable.initializer || fillCells(cells, type, *variable.initializer);
  global->setInitializer(llvm::ConstantDataArray::get(*program_.context, cells));
  if (type.holdsPointer() || !numbersFit ||
      (variable.initializer && hasPrivateConstant(type, *variable.initializer))) {
    pendingGlobals_.push_back({&variable, numbersFit});
  } else {
    global->setConstant(variable.text || type.qualifiers().isConst);
  }
  return global;
}

UnstatedInput ModuleEmitter::unstatedInputFor(const Variable& input) {
  const auto [entry, isNew] = unstatedInputs_.try_emplace(&input);
  if (isNew) {
    entry->second = {addGlobal(input.name + ".address", 1), addGlobal(input.name + ".rows", 1)};
  }
  return entry->second;
}

llvm::GlobalVariable* ModuleEmitter::addGlobal(const std::string& name, uint64_t cells) {
  auto* type = llvm::ArrayType::get(typeOf(Type::longType()), cells);
  return new llvm::GlobalVariable(*program_.module, type, false, llvm::GlobalValue::InternalLinkage,
                                  llvm::ConstantAggregateZero::get(type), name);
}

unsigned ModuleEmitter::tagOf(const Type& element) {
  // A call checks the type of a function.
  const Type& type = element.isFunction() ? Type::voidType() : element;
  const auto known = std::ranges::find_if(
      taggedTypes_, [&](const Type& tagged) { return tagged.isStoredLike(type); });
  if (known != taggedTypes_.end()) return known - taggedTypes_.begin() + 1;
  taggedTypes_.push_back(type);
  return taggedTypes_.size();
}

void ModuleEmitter::describe(llvm::Value& object, const Variable& variable) const {
  const ir::Variable description{reporter_.resolve(variable.location),
                                 leavesOf(variable.storedType(), variable.name)};
  reporter_.charge(description.leaves.size(), variable.location);
  ir::describeVariable(object, description);
}

void ModuleEmitter::noteAssignment(const llvm::Value& value, Location location,
                                   const std::string& name) {
  program_.assignedNames.try_emplace(reporter_.resolve(location), name);
  if (const auto* operation = llvm::dyn_cast<llvm::Instruction>(&value))
    program_.assignedNames.try_emplace(ir::locationOf(*operation), name);
}

llvm::DILocation* ModuleEmitter::debugLocation(Location location, llvm::Function& function) {
  llvm::LLVMContext& context = *program_.context;
  llvm::DILocalScope* scope = function.getSubprogram();
  llvm::DIFile* file = debugFile(location.file);
  if (file != scope->getFile()) scope = llvm::DILexicalBlockFile::get(context, scope, file, 0);
  return llvm::DILocation::get(context, location.line, location.column, scope);
}

llvm::DIFile* ModuleEmitter::debugFile(uint32_t file) {
  llvm::DIFile*& known = debugFiles_[file];
  if (known == nullptr) known = llvm::DIFile::get(*program_.context, reporter_.fileName(file), "");
  return known;
}

uint32_t ModuleEmitter::faultSite(Location location, const std::string& message) {
  std::vector<FaultSite>& sites = program_.manifest.faults;
  const auto [entry, isNew] =
      faultSites_.try_emplace({reporter_.resolve(location), message}, sites.size());
  if (isNew) sites.push_back({entry->first.first, message});
  return entry->second;
}

}  // namespace secc::frontend
