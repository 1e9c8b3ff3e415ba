#include "frontend/irgen/module_emitter.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <span>

#include "frontend/known_names.h"
#include "support/ir/intrinsics.h"

namespace secc::frontend {
namespace {

uint64_t asCell(uint64_t value, const Type& type) {
  return type.isBool() ? -value : IntegerFormat{type.format().bits, true}.convert(value);
}

/// Writes the integers of a static initialiser; its pointers are set as the program starts.
void fillCells(std::span<uint64_t> cells, const Type& type, const Initializer& initializer) {
  if (type.isInteger() && initializer.value != nullptr) {
    cells.front() = asCell(initializer.value->as<Constant>()->value, type);
  }
  for (const auto& [position, part] : initializer.parts) {
    if (type.isArray()) {
      fillCells(cells.subspan(position * type.element().cells()), type.element(), part);
    } else {
      const Field& field = type.definition().fields[position];
      fillCells(cells.subspan(field.offset), field.type, part);
    }
  }
}

std::vector<uint64_t> initialCells(const Variable& variable) {
  std::vector<uint64_t> cells;
  if (variable.text) {
    for (const unsigned char byte : *variable.text) cells.push_back(asCell(byte, Type::charType()));
  }
  cells.resize(variable.type.cells());
  if (variable.initializer) fillCells(cells, variable.type, *variable.initializer);
  return cells;
}

}  // namespace

ModuleEmitter::ModuleEmitter(ir::Program& program, bool checkOverflow, bool checkFrees,
                             Reporter& reporter)
    : program_(program),
      checkOverflow_(checkOverflow),
      checkFrees_(checkFrees),
      reporter_(reporter) {
  llvm::Module& module = *program.module;
  module.addModuleFlag(llvm::Module::Warning, "Debug Info Version", llvm::DEBUG_METADATA_VERSION);
  llvm::DIBuilder builder(module);
  debugUnit_ = builder.createCompileUnit(llvm::dwarf::DW_LANG_C11, debugFile(0), "secc", false, "",
                                         0, "", llvm::DICompileUnit::LineTablesOnly);
  builder.finalize();
}

llvm::Type* ModuleEmitter::typeOf(const Type& type) const {
  llvm::LLVMContext& context = *program_.context;
  if (type.isInteger()) return llvm::Type::getIntNTy(context, type.format().bits);
  if (type.isPointer()) return ir::pointerType(context);
  return type.isVoid() ? llvm::Type::getVoidTy(context) : llvm::PointerType::get(context, 0);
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
  llvm::Type* result = typeOf(function.result.isStruct() ? Type::voidType() : function.result);
  emitted = addFunction(function.name.substr(variant.call ? kPreludePrefix.size() : 0),
                        llvm::FunctionType::get(result, parameters, false), function.location);
  emitted->setLinkage(llvm::Function::InternalLinkage);
  pendingFunctions_.push_back(variant);
  return emitted;
}

llvm::Function* ModuleEmitter::addEntryFunction(Location location) {
  return addFunction(ir::kEntryName, llvm::FunctionType::get(typeOf(Type::voidType()), false),
                     location);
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
  const Type& type = variable.type;
  global = addGlobal(variable.text ? ir::kLiteralName : variable.name, type.cells());
  describe(*global, variable);
  if (!variable.text && !variable.initializer) return global;
  const std::vector<uint64_t> cells = initialCells(variable);
  global->setInitializer(llvm::ConstantDataArray::get(*program_.context, cells));
  if (type.holdsPointer()) {
    pendingGlobals_.push_back(&variable);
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
                                 leavesOf(variable.type, variable.name)};
  reporter_.charge(description.leaves.size(), variable.location);
  ir::describeVariable(object, description);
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
