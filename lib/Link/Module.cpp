//===- Module.cpp - What an object file carries for linking ---------------===//

#include "Link/Module.h"

#include "IR/Intrinsics.h"
#include "IR/OpenCall.h"
#include "IR/OwnFunctions.h"
#include "IR/Walk.h"
#include "Link/Encoding.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace accc::link {

static Fragment pack(ir::Region &R, const char *Prefix, StringRef Identity) {
  Fragment Packed{.Globals = takeGlobals(R),
                  .Code = encode(R),
                  .Calls = symbolsCalledBy(R)};
  MD5 Hash;
  Hash.update(Identity);
  Hash.update(Packed.Code);
  Packed.HostFunction = Prefix + Hash.final().digest().str().str();
  return Packed;
}

Fragment packRegion(ir::Region &R, StringRef Identity) {
  Fragment Packed = pack(R, "accc_region_", Identity);
  Packed.Kinds = bitOf(R.Kind);
  return Packed;
}

Fragment packRoutine(ir::Region &R, StringRef Symbol) {
  Fragment Packed = pack(R, "accc_routine_", Symbol);
  Packed.Symbol = Symbol;
  return Packed;
}

std::vector<std::string> takeGlobals(ir::Region &R) {
  std::vector<std::string> Symbols(R.Captures.size());
  std::erase_if(R.Stmts, [&](const ir::Stmt &S) {
    const ir::Effect *Naming = ir::asEffect(S, ir::Intrinsic::Global);
    if (Naming)
      Symbols[Naming->Args[0]->Int] = Naming->Text;
    return Naming != nullptr;
  });
  return Symbols;
}

std::string readableName(StringRef Symbol) {
  if (std::optional<ir::OpenCall> Open = ir::OpenCall::parse(Symbol))
    return Open->Name;
  std::string Name = demangle(Symbol);
  return Name.substr(0, Name.rfind('('));
}

std::vector<ir::ConstructKind> kindsIn(unsigned Bits) {
  using enum ir::ConstructKind;
  std::vector Kinds = {Kernels, Parallel, Serial};
  std::erase_if(Kinds, [&](auto Kind) { return !(Bits & bitOf(Kind)); });
  return Kinds;
}

std::pair<const Module *, const Fragment *>
findRoutine(ArrayRef<Module> Modules, StringRef Symbol,
            ir::ConstructKind Caller) {
  for (const Module &Owner : Modules)
    for (const Fragment &Routine : Owner.Routines)
      if (Routine.Symbol == Symbol && (Routine.Kinds & bitOf(Caller)))
        return {&Owner, &Routine};
  return {};
}

std::vector<std::string> symbolsCalledBy(const ir::Region &R) {
  std::vector<std::string> Symbols;
  ir::forEachStmt(R.Stmts, [&](const ir::Stmt &S) {
    const ir::Effect *Call = ir::asEffect(S, ir::Intrinsic::CallRoutine);
    if (Call && !Call->Text.starts_with(ir::OwnFunctionPrefix) &&
        !is_contained(Symbols, Call->Text))
      Symbols.push_back(Call->Text);
  });
  return Symbols;
}

std::string routinesCalledBy(const Fragment &Code) {
  std::vector<std::string> Names;
  for (const std::string &Symbol : Code.Calls)
    if (!is_contained(Names, readableName(Symbol)))
      Names.push_back(readableName(Symbol));
  return "'" + join(Names, "', '") + "'";
}

} // namespace accc::link
