//===- RareObstacles.cpp - Obstacles under a condition --------------------===//

#include "Normalize/RareObstacles.h"

#include "IR/Intrinsics.h"
#include "IR/Messages.h"

namespace accc::norm {

/// The phrase for the obstacle itself, and not for the call that leads to it.
static Message nameOf(const Remark &Why) {
  for (const Remark &Detail : Why.Details)
    if (auto Inside = msg::ObstacleIn.match(Detail.Says))
      if (auto &[What, Function] = *Inside; !What.is(msg::CallInLibrary))
        return msg::InFunction(What, Function);
  auto Refused = msg::Prevents.match(Why.Says);
  return Refused ? std::get<Message>(*Refused) : msg::SomeObstacle();
}

static Stmt trapFor(const Location &Where, const Message &What) {
  return {Trap{Trap::Rare, msg::RareBranch(What)}, Where};
}

namespace {

/// An obstacle that each run of a list reaches, unless that ends its loop.
struct Certain {
  /// Of the list's statement that holds it.
  size_t Index;
  Stmt Replacement;
};

class Trapper {
public:
  explicit Trapper(bool OutputToo) : OutputToo(OutputToo) {}

  bool isObstacle(const Stmt &S) const {
    return S.is<Obstacle>() || (OutputToo && S.is<Effect>() &&
                                has(S.as<Effect>()->Callee, trait::Prints));
  }

  /// Replaces the obstacles of \p List that are not certain.
  std::optional<Certain> scan(Body &List) {
    bool MaySkip = false;
    for (auto [Index, S] : llvm::enumerate(List)) {
      if (std::optional<Stmt> Replacement = scan(S)) {
        Certain Found = {Index, std::move(*Replacement)};
        if (!MaySkip)
          return Found;
        cut(List, Found);
        break;
      }
      MaySkip = MaySkip || anyStmt(S, [&](const Stmt &Part) {
                  return Part.is<Leave>() &&
                         llvm::is_contained(Labels, Part.as<Leave>()->Label);
                });
    }
    return std::nullopt;
  }

private:
  static void cut(Body &List, const Certain &Found) {
    List.resize(Found.Index);
    while (!List.empty() && !leaves(List.back()))
      List.pop_back();
    List.push_back(Found.Replacement);
  }

  std::optional<Stmt> scan(If &Branch) {
    auto Fails = [](const Body &Arm) {
      return !Arm.empty() && Arm.back().is<Trap>() && !leaves(Arm);
    };
    std::optional<Certain> Then = scan(Branch.Then), Else = scan(Branch.Else);
    if (Then && (Else || Fails(Branch.Else)))
      return Then->Replacement;
    if (Else && Fails(Branch.Then))
      return Else->Replacement;
    if (Then)
      cut(Branch.Then, *Then);
    if (Else)
      cut(Branch.Else, *Else);
    return std::nullopt;
  }

  /// The trap for an obstacle that \p S is sure to reach.
  std::optional<Stmt> scan(Stmt &S) {
    if (const auto *Refused = S.as<Obstacle>())
      return trapFor(Refused->Why.Where, nameOf(Refused->Why));
    if (isObstacle(S))
      return trapFor(S.Where, msg::CallTo(rowOf(S.as<Effect>()->Callee).Name));
    if (auto *Branch = S.as<If>())
      return scan(*Branch);
    if (bodiesOf(S).empty())
      return std::nullopt;
    std::vector<unsigned> Outer = Labels;
    if (const auto *Labelled = S.as<Block>())
      Labels.push_back(Labelled->Label);
    else
      Labels.clear();
    std::optional<Certain> Found = scan(*bodiesOf(S).front());
    Labels = std::move(Outer);
    return Found ? std::optional(Found->Replacement) : std::nullopt;
  }

  bool OutputToo;
  /// Of the blocks around the statement, within its innermost loop.
  std::vector<unsigned> Labels;
};

} // namespace

/// A jump back stands for a loop, which is meant to repeat.
static bool repeats(const Stmt &S) {
  const auto *Refused = S.as<Obstacle>();
  return Refused &&
         llvm::any_of(Refused->Why.Details, [](const Remark &Detail) {
           return Detail.is(msg::UseLoopForGoto);
         });
}

static bool trapAll(Body &Code, bool OutputToo) {
  Trapper Pass(OutputToo);
  if (!anyStmt(Code, [&](const Stmt &S) { return Pass.isObstacle(S); }) ||
      anyStmt(Code, repeats))
    return false;
  Body Trapped = Code;
  if (Pass.scan(Trapped))
    return false;
  Code = std::move(Trapped);
  return true;
}

bool trapRareObstacles(Context &C) { return trapAll(C.R.Stmts, false); }

bool trapRareOutput(Context &C) {
  return trapAll(C.R.Stmts,
                 contains<Trap>(C.R.Stmts) || contains<Obstacle>(C.R.Stmts));
}

} // namespace accc::norm
