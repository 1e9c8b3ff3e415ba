#include <algorithm>
#include <utility>

#include "frontend/irgen/library.h"

namespace secc::frontend {
namespace {

using ir::Intrinsic;

/// A real passes the port as the number of its units, or as its bits.
IntegerFormat portFormatOf(const Type& type, unsigned precision) {
  return type.isFixedPoint() ? IntegerFormat{1 + kRealWholeBits + precision, true} : type.format();
}

InputDeclaration declarationOf(std::string_view name, const Type& type, unsigned precision);

/// The fields of an anonymous struct count as those of the struct around it.
void declareFields(const Type& record, unsigned precision, std::vector<InputDeclaration>& fields) {
  for (const Field& field : record.definition().fields) {
    const Type type = field.type.within(record.qualifiers());
    if (field.name.empty()) {
      declareFields(type, precision, fields);
    } else if (type.cells() != 0) {
      fields.push_back(declarationOf(field.name, type, precision));
      fields.back().label = field.label;
    }
  }
}

InputDeclaration declarationOf(std::string_view name, const Type& type, unsigned precision) {
  InputDeclaration declaration;
  declaration.name = name;
  for (const Type* array = &type; array->isArray(); array = &array->element()) {
    declaration.shape.push_back(array->length());
  }
  const Type& element = type.innermost();
  if (element.isStruct()) {
    declareFields(element, precision, declaration.fields);
    declaration.isPrivate = std::ranges::any_of(declaration.fields, &InputDeclaration::isPrivate);
    return declaration;
  }
  declaration.isPrivate = element.secrecy() == Qualifier::Private;
  declaration.bits = portFormatOf(element, precision).bits;
  declaration.isSigned = portFormatOf(element, precision).isSigned;
  declaration.fractionBits = element.isFixedPoint() ? precision : 0;
  declaration.isFloating = element.isFloating();
  declaration.isText = type.isArray() && element.isPlainChar();
  if (element.choices() != nullptr) declaration.choices = *element.choices();
  return declaration;
}

Place allocateRows(Emitter& out, const Variable& array, Value* rows) {
  Value* address = out.call(Intrinsic::Allocate, out.getPtrTy(),
                            {out.CreateNSWMul(rows, out.getInt64(array.type.element().cells()))});
  out.module().describe(*address, array);
  const UnstatedInput globals = out.module().unstatedInputFor(array);
  out.CreateStore(address, globals.address);
  out.CreateStore(rows, globals.rows);
  return {address, array.type, array.name, rows, true};
}

/// Reads the number of rows of an input of unstated length, and makes room for them, and for the
/// outputs that have as many.
Place allocateInput(Emitter& out, const Variable& input, Value* number) {
  Value* rows = out.call(Intrinsic::Input, out.getInt64Ty(), {number, out.getTrue()});
  for (const Variable* output : out.module().outputs()) {
    if (output->rowsOf == &input) allocateRows(out, *output, rows);
  }
  return allocateRows(out, input, rows);
}

void sendOutputValue(Emitter& out, const Typed& value) {
  const auto [bits, isSigned] = portFormatOf(value.type, out.module().precision());
  Value* sent = value.value;
  if (bits < 32) sent = out.CreateIntCast(sent, out.getInt32Ty(), isSigned);
  out.call(Intrinsic::PrintValue, nullptr, {sent, out.getInt1(isSigned), out.getInt32(bits)});
}

void sendOutput(Emitter& out, const Place& place) {
  const Type& type = place.type;
  if (type.isStruct()) {
    for (const Field& field : type.definition().fields) sendOutput(out, fieldOf(out, place, field));
  } else if (!type.isArray()) {
    sendOutputValue(out, load(out, place));
  } else if (type.element().isPlainChar()) {
    const Place zeros = makeTemporary(out, Type::intType(), "zeros");
    forEachLeaf(out, place, [&](const Place& character) {
      sendOutputValue(out,
                      {clearedAfterEnd(out, zeros, load(out, character).value), character.type});
    });
  } else {
    out.repeat(place.rows != nullptr ? place.rows : lengthOf(out, type), place.name,
               [&](Value* index) { sendOutput(out, elementOf(out, place, index)); });
  }
}

}  // namespace

// The count of zeros is a sum, so no test waits for another: a string of any length takes two round
// trips, and at most three G calls a character.
Value* clearedAfterEnd(Emitter& out, const Place& zeros, Value* character) {
  Value* count = load(out, zeros).value;
  Value* hasEnded = out.CreateICmpSGT(count, out.getInt32(0));
  Value* isZero = out.CreateZExt(out.CreateIsNull(character), count->getType());
  store(out, zeros, out.CreateNSWAdd(count, isZero));
  return out.CreateSelect(hasEnded, out.getInt8(0), character);
}

void readInput(Emitter& out, const Variable& input) {
  std::vector<InputDeclaration>& inputs = out.module().manifest().inputs;
  Value* number = out.getInt32(inputs.size());
  inputs.push_back(declarationOf(input.name, input.type, out.module().precision()));
  inputs.back().label = input.label;
  out.at(input.location);
  const Place place =
      input.type.isComplete() ? out.placeOf(input) : allocateInput(out, input, number);
  forEachLeaf(out, place, [&](const Place& item) {
    const bool isPrivate = item.type.secrecy() == Qualifier::Private;
    const auto [bits, isSigned] = portFormatOf(item.type, out.module().precision());
    Value* value = out.call(isPrivate ? Intrinsic::PrivateInput : Intrinsic::Input,
                            out.getIntNTy(bits), {number, out.getInt1(isSigned)});
    if (input.type.isScalar()) out.module().noteAssignment(*value, input.location, input.name);
    out.CreateStore(out.CreateSExt(value, out.typeOf(item.type)), item.address);
  });
}

void declareOutput(ModuleEmitter& module, const Variable& output) {
  module.outputs().push_back(&output);
  // Its initialiser must run even if no function names it.
  if (output.rowsOf == nullptr) module.globalFor(output);
  module.manifest().outputs.push_back(declarationOf(output.name, output.type, module.precision()));
  module.manifest().prints.push_back({module.reporter().resolve(output.location), ""});
}

void emitEnd(Emitter& out, Value* status) {
  const Location exit = out.location();
  uint32_t site = 0;
  for (const Variable* output : out.module().outputs()) {
    out.at(output->location);
    out.call(Intrinsic::Print, nullptr, {out.getInt32(site++)});
    sendOutput(out, out.placeOf(*output));
  }
  out.at(exit);
  if (out.module().options().hasPrivateOutput) {
    std::vector<PrintSite>& sites = out.module().manifest().prints;
    out.call(Intrinsic::Print, nullptr, {out.getInt32(sites.size())});
    sites.push_back({out.module().reporter().resolve(exit), "", PrintSite::Stream::Status});
    sendOutputValue(out, {std::exchange(status, out.getInt32(0)), Type::intType()});
  }
  out.call(Intrinsic::Exit, nullptr, {status});
}

void emitExit(Emitter& out, Value* status) {
  const ModuleEmitter& module = out.module();
  if (!module.options().hasPrivateOutput) {
    const Type open = Type::intType().withQualifiers({false, Qualifier::Open, out.location()});
    return emitEnd(out,
                   qualify(out, {status, Type::intType()}, open, {ir::Role::Argument, "status"}));
  }
  store(out, out.placeOf(module.exitStatus()), {status, Type::intType()});
  store(out, out.placeOf(module.hasExited()), out.getTrue());
  out.body().leave();
}

}  // namespace secc::frontend
