//===- Module.cpp - What an object file carries for linking ---------------===//

#include "Link/Module.h"

#include "IR/Intrinsics.h"
#include "IR/Walk.h"
#include "Link/Encoding.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/MD5.h"

using namespace llvm;

namespace accc::link {

static Fragment pack(ir::Region &R, const char *Prefix, StringRef Identity) {
  Fragment Packed{.Globals = takeGlobals(R), .Code = encode(R)};
  MD5 Hash;
  Hash.update(Identity);
  Hash.update(Packed.Code);
  Packed.HostFunction = Prefix + Hash.final().digest().str().str();
  return Packed;
}

Fragment packRegion(ir::Region &R, StringRef Identity) {
  return pack(R, "accc_region_", Identity);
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
  std::string Name = demangle(Symbol);
  return Name.substr(0, Name.rfind('('));
}

std::vector<std::string> routinesCalledBy(const ir::Region &R) {
  std::vector<std::string> Names;
  ir::forEachStmt(R.Stmts, [&](const ir::Stmt &S) {
    const ir::Effect *Call = ir::asEffect(S, ir::Intrinsic::CallRoutine);
    if (Call && !is_contained(Names, readableName(Call->Text)))
      Names.push_back(readableName(Call->Text));
  });
  return Names;
}

} // namespace accc::link
