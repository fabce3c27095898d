//===- Jumps.cpp - Turning jumps into branches ----------------------------===//
//
//   block 1 { if (c) { a; leave 1; } b; }   becomes   if (c) a; else b;
//
// Code that cannot be reached, and statements that do nothing, go as well.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Steps.h"

namespace accc::norm {

static bool jumpsTo(Stmts List, unsigned Label) {
  return anyStmt(List, [&](const Stmt &S) {
    return S.is<Leave>() && S.as<Leave>()->Label == Label;
  });
}

/// The number of places in \p List from which control runs past its end.
static unsigned countExits(Stmts List) {
  if (List.empty())
    return 1;
  const Stmt &Last = List.back();
  if (Last.is<Leave>() || Last.is<Trap>())
    return 0;
  const auto *Branch = Last.as<If>();
  if (!Branch)
    return 1;
  unsigned Exits = countExits(Branch->Then) + countExits(Branch->Else);
  return Exits == 0 || leaves(Last) ? Exits : 1;
}

static void appendAtExits(Body &List, Stmts Rest) {
  if (countExits(List) == 0)
    return;
  auto *Branch = List.empty() ? nullptr : List.back().as<If>();
  if (!Branch || !leaves(List.back())) {
    append(List, Rest);
    return;
  }
  appendAtExits(Branch->Then, Rest);
  appendAtExits(Branch->Else, Rest);
}

/// Copies of loops would each get their own verdict, so only a few plain
/// statements are repeated.
static bool isCheapToRepeat(Stmts Rest, unsigned Copies) {
  constexpr unsigned MaxAddedStmts = 12;
  unsigned Count = 0;
  forEachStmt(Rest, [&](const Stmt &S) { Count += !S.is<Declare>(); });
  return Count * (Copies - 1) <= MaxAddedStmts && !anyStmt(Rest, isLoop);
}

static bool relabel(Body &List, unsigned From, unsigned To) {
  bool Changed = false;
  for (Stmt &S : List) {
    if (auto *Jump = S.as<Leave>(); Jump && Jump->Label == From) {
      Jump->Label = To;
      Changed = true;
    }
    for (Body *Inner : bodiesOf(S))
      Changed |= relabel(*Inner, From, To);
  }
  return Changed;
}

/// Moves what follows a branch that jumps to \p Label into the branch's arms.
static bool sinkIntoBranch(Body &List, unsigned Label) {
  for (size_t I = 0; I + 1 < List.size(); ++I) {
    if (!List[I].is<If>() || !jumpsTo(List[I], Label))
      continue;
    Stmts Following = Stmts(List).drop_front(I + 1);
    unsigned Exits = countExits(List[I]);
    if (Exits > 1 && !isCheapToRepeat(Following, Exits))
      continue;
    Body Rest = Following.vec();
    List.resize(I + 1);
    appendAtExits(List, Rest);
    return true;
  }
  return false;
}

/// Removes jumps to \p Label, whose block ends where \p List does.
static bool removeFinalJumps(Body &List, unsigned Label) {
  if (List.empty())
    return false;
  bool Changed = sinkIntoBranch(List, Label);
  Stmt &Last = List.back();
  if (auto *Jump = Last.as<Leave>(); Jump && Jump->Label == Label) {
    List.pop_back();
    removeFinalJumps(List, Label);
    return true;
  }
  if (auto *Branch = Last.as<If>()) {
    Changed |= removeFinalJumps(Branch->Then, Label);
    Changed |= removeFinalJumps(Branch->Else, Label);
  } else if (auto *Inner = Last.as<Block>()) {
    Changed |= relabel(Inner->Stmts, Label, Inner->Label);
  }
  return Changed;
}

static void moveAll(Body &From, size_t Count, Body &Out) {
  std::move(From.begin(), From.begin() + Count, std::back_inserter(Out));
  From.erase(From.begin(), From.begin() + Count);
}

static bool expandBlock(Stmt &S, Body &Out) {
  auto &[Label, List] = *S.as<Block>();
  bool Changed = jumpsTo(List, Label) && removeFinalJumps(List, Label);
  size_t Plain = 0;
  while (Plain < List.size() && !jumpsTo(List[Plain], Label))
    ++Plain;
  // splitLives would only put these back.
  if (Plain < List.size() && llvm::all_of(
                                 Stmts(List).take_front(Plain),
                                 [](const Stmt &Part) {
                                   return Part.is<Declare>() &&
                                          Part.as<Declare>()->Variable;
                                 }))
    Plain = 0;
  moveAll(List, Plain, Out);
  if (List.empty())
    return true;
  Out.push_back(std::move(S));
  return Changed || Plain > 0;
}

static bool expandBranch(Stmt &S, Body &Out) {
  auto &[Condition, Then, Else] = *S.as<If>();
  if (std::optional<int64_t> Known = asInt(Condition)) {
    Body &Taken = *Known ? Then : Else;
    moveAll(Taken, Taken.size(), Out);
    return true;
  }
  bool Changed = Then.empty();
  if (Then.empty()) {
    Condition = opposite(Condition);
    std::swap(Then, Else);
  }
  if (Then.empty())
    return true;
  // The dispatch of a switch: one test for all cases that share their code.
  const If *Inner = Then.size() == 1 ? Then.front().as<If>() : nullptr;
  if (Else.empty() && Inner && Inner->Else.empty() && leaves(Then) &&
      countExits(Inner->Then) == 0) {
    Condition = both(Condition, Inner->Condition);
    Then = Body(Inner->Then);
    Changed = true;
  }
  Out.push_back(std::move(S));
  return Changed;
}

static bool neverRuns(const Stmt &S) {
  if (const auto *Loop = S.as<While>())
    return asInt(Loop->Condition) == 0;
  const auto *Loop = S.as<For>();
  return Loop &&
         (Loop->Stmts.empty() || asInt(lt(Loop->Begin, Loop->End)) == 0);
}

/// `do { ... } while (0)`.
static bool runsOnce(const While &Loop) {
  return asInt(Loop.Condition) == 1 && countExits(Loop.Stmts) == 0;
}

static bool expand(Stmt &S, Body &Out) {
  if (countExits(Out) == 0 || neverRuns(S))
    return true;
  if (S.is<Block>())
    return expandBlock(S, Out);
  if (S.is<If>())
    return expandBranch(S, Out);
  if (auto *Loop = S.as<While>(); Loop && runsOnce(*Loop)) {
    append(Out, Loop->Stmts);
    return true;
  }
  Out.push_back(std::move(S));
  return false;
}

bool removeJumps(Context &C) {
  bool Changed = false;
  expandStmts(C.R.Stmts,
              [&](Stmt &S, Body &Out) { Changed |= expand(S, Out); });
  return Changed;
}

static void renewLabels(Context &C, Body &List,
                        llvm::DenseMap<unsigned, unsigned> &Labels) {
  for (Stmt &S : List) {
    if (auto *Labelled = S.as<Block>())
      Labelled->Label = Labels[Labelled->Label] = C.R.Names.makeLabel();
    if (auto *Jump = S.as<Leave>())
      Jump->Label = Labels[Jump->Label];
    for (Body *Inner : bodiesOf(S))
      renewLabels(C, *Inner, Labels);
  }
}

/// Steps that copy code copy its labels too.
bool renewLabels(Context &C) {
  llvm::DenseMap<unsigned, unsigned> Labels;
  renewLabels(C, C.R.Stmts, Labels);
  return !Labels.empty();
}

} // namespace accc::norm
