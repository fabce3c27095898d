//===- StrayLoops.cpp - Loop directives that no region reaches ------------===//

#include "Frontend/Oversights.h"

#include "Frontend/Callees.h"
#include "Frontend/Errors.h"
#include "Frontend/Routines.h"
#include "IR/Messages.h"

#include "clang/AST/ASTContext.h"

#include <set>

using namespace clang;
using namespace llvm;

namespace accc::frontend {

/// The functions that compute constructs and routines may call, at any depth.
static FunctionSet findDeviceFunctions(const Unit &U) {
  Callees Calls(U);
  FunctionSet Found;
  for (const Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      Calls.addWithin(S.What.Governed, Found);
  Found.insert_range(make_filter_range(U.Functions, isRoutine));
  FunctionSet OnDevice;
  for (size_t Next = 0; Next < Found.size(); ++Next) {
    const FunctionDecl *Function = nullptr;
    if (!deviceVersionOf(Found[Next])->hasBody(Function) ||
        !OnDevice.insert(Function))
      continue;
    Calls.addBesideBody(Function, Found);
    Calls.addWithin(Function->getBody(), Found);
  }
  return OnDevice;
}

void warnOfStrayLoops(const Unit &U) {
  auto Orphans = make_filter_range(U.Sites, [](const Site &S) {
    return S.What.Pragma.Kind == DirectiveKind::Loop && !S.compute();
  });
  if (Orphans.empty())
    return;
  FunctionSet OnDevice = findDeviceFunctions(U);
  // One instantiation on a device gives the directive its purpose.
  std::set<SourceLocation> Settled;
  for (const Site &S : Orphans)
    if (OnDevice.contains(S.Function))
      Settled.insert(S.What.Pragma.Where);
  for (const Site &S : Orphans)
    if (Settled.insert(S.What.Pragma.Where).second)
      reportWarning(U.Context.getDiagnostics(), S.What.Pragma.Where,
                    msg::StrayLoop());
}

} // namespace accc::frontend
