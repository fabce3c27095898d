//===- OwnFunctions.cpp - Recursion that a routine leaves open ------------===//
//
// Each is a block that begins with two lists of parameters. The first has the
// address of its result, if it has one, and the text `key:name`.
//
//===----------------------------------------------------------------------===//

#include "IR/OwnFunctions.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Walk.h"

namespace accc::ir {

bool callsOtherFiles(const Functions &Known) {
  return llvm::any_of(Known, [&](const auto &Each) {
    return anyStmt(Each.second.Stmts, [&](const Stmt &S) {
      const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
      return Call && !Known.contains(Call->Text);
    });
  });
}

Body carry(const Functions &Known, const Body &Prologue, Symbols &Names) {
  Body List;
  for (const auto &[Key, Each] : Known) {
    Effect Head{Intrinsic::Parameters, {}, Key.str() + ':' + Each.Name};
    if (Each.Result)
      Head.Args.push_back(Each.Result);
    Body Inner = {{std::move(Head)}, Each.Stmts.front()};
    append(Inner, Prologue);
    append(Inner, Stmts(Each.Stmts).drop_front());
    List.push_back({Block{Names.makeLabel(), std::move(Inner)}});
  }
  return List;
}

Functions takeCarried(Body &Routine, llvm::StringRef Suffix) {
  Functions Found;
  replaceStmts(Routine, [&](Stmt &S) {
    if (const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
        Call && Call->Text.starts_with(OwnFunctionPrefix))
      S.as<Effect>()->Text += Suffix;
    const auto *Carrier = S.as<Block>();
    const Effect *Head =
        Carrier && !Carrier->Stmts.empty()
            ? asEffect(Carrier->Stmts.front(), Intrinsic::Parameters)
            : nullptr;
    if (!Head)
      return Body{std::move(S)};
    auto [Key, Name] = llvm::StringRef(Head->Text).split(':');
    Found[Key.str() + Suffix.str()] = {
        Name.str(), Body(Carrier->Stmts.begin() + 1, Carrier->Stmts.end()),
        Head->Args.empty() ? nullptr : Head->Args.front()};
    return Body();
  });
  return Found;
}

} // namespace accc::ir
