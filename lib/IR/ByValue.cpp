//===- ByValue.cpp - Members in place of a reference to them --------------===//

#include "IR/ByValue.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Escapes.h"
#include "IR/Intrinsics.h"

#include <map>

namespace accc::ir {
namespace {

constexpr size_t MostMembers = 16;

/// A constant number of bytes from a variable's value or an array's start.
struct Address {
  ExprRef Start;
  int64_t Offset = 0;
};

struct Reference {
  /// The objects that calls pass for it.
  ArraySet Objects;
  /// By offset and type: what is read through it, as its new parameter.
  std::map<std::pair<int64_t, Type>, const Var *> Members;
};

class Promoter {
public:
  Promoter(Effect &First,
           const llvm::MapVector<llvm::StringRef, Body *> &Bodies,
           Symbols &Names);
  void run();

private:
  std::vector<ExprRef> &parametersOf(const Effect &Call) const {
    return Bodies.lookup(Call.Text)->front().as<Effect>()->Args;
  }
  Address split(ExprRef Pointer) const;
  Reference *referenceAt(const Address &At) {
    auto *Found = References.find(asVar(At.Start));
    return Found == References.end() ? nullptr : &Found->second;
  }
  bool addMember(const Address &At, Type Ty);
  bool follow(const Var *Parameter, const ExprRef &Argument);
  void findReferences();
  void dropWritten();
  void dropUnused();

  const llvm::MapVector<llvm::StringRef, Body *> &Bodies;
  Symbols &Names;
  std::vector<Effect *> Calls;
  /// The pointers that only ever have one value; null for the others.
  Substitution Copies;
  llvm::MapVector<const Var *, Reference> References;
};

} // namespace

Promoter::Promoter(Effect &First,
                   const llvm::MapVector<llvm::StringRef, Body *> &Bodies,
                   Symbols &Names)
    : Bodies(Bodies), Names(Names), Calls{&First} {
  for (Body *Code : Bodies.values()) {
    for (const Var *Parameter : varsRead(Code->front()))
      if (Parameter->Ty == Type::Ptr)
        References[Parameter];
    forEachStmt(*Code, [&](const Stmt &S) {
      if (const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
          Call && Bodies.contains(Call->Text))
        Calls.push_back(const_cast<Effect *>(Call));
      if (const Var *V = varSetBy(S); V && V->Ty == Type::Ptr) {
        ExprRef Value = S.is<Assign>() ? S.as<Assign>()->Value : nullptr;
        ExprRef &Known = Copies.try_emplace(V, Value).first->second;
        if (!Known || !Value || !same(Known, Value))
          Known = nullptr;
      }
    });
  }
}

Address Promoter::split(ExprRef Pointer) const {
  // Copies that lead to each other have no value.
  constexpr int MostSteps = 64;
  int64_t Offset = 0;
  for (int Steps = 0; Steps < MostSteps; ++Steps)
    if (Pointer->Kind == Op::Add && asInt(Pointer->Ops[1])) {
      Offset += Pointer->Ops[1]->Int;
      Pointer = Pointer->Ops[0];
    } else if (ExprRef Value = Copies.lookup(asVar(Pointer))) {
      Pointer = Value;
    }
  return {Pointer, Offset};
}

bool Promoter::addMember(const Address &At, Type Ty) {
  Reference *Found = referenceAt(At);
  if (!Found || Found->Members.contains({At.Offset, Ty}))
    return false;
  Found->Members[{At.Offset, Ty}] = Names.makeVar(asVar(At.Start)->Name, Ty);
  return true;
}

/// Returns whether that has told anything new.
bool Promoter::follow(const Var *Parameter, const ExprRef &Argument) {
  auto *Entry = References.find(Parameter);
  if (Entry == References.end())
    return false;
  Reference Own = Entry->second;
  Address From = split(Argument);
  Reference *Passed = referenceAt(From);
  const Array *Object =
      From.Start->Kind == Op::AddressOf ? From.Start->Memory : nullptr;
  // The call reads members that the function might not.
  auto IsInside = [&](const auto &Member) {
    int64_t Offset = From.Offset + Member.first.first;
    return Offset >= 0 && Offset + sizeOf(Member.first.second) <=
                              asInt(Object->Bytes).value_or(0);
  };
  if (Own.Members.size() > MostMembers ||
      (!Passed && (!Object || !llvm::all_of(Own.Members, IsInside)))) {
    References.erase(Entry);
    return true;
  }
  if (!Passed)
    return Entry->second.Objects.insert(Object);
  bool Changed = Entry->second.Objects.set_union(ArraySet(Passed->Objects));
  for (auto [Offset, Ty] : llvm::make_first_range(Own.Members))
    Changed |= addMember({From.Start, From.Offset + Offset}, Ty);
  return Changed;
}

void Promoter::findReferences() {
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Effect *Call : Calls)
      for (auto [Parameter, Argument] :
           llvm::zip(parametersOf(*Call), Call->Args))
        Changed |= follow(asVar(Parameter), Argument);
}

void Promoter::dropWritten() {
  Body Flat;
  for (Body *Code : Bodies.values())
    append(Flat, Stmts(*Code).drop_front());
  eraseStmts(Flat, [&](const Stmt &S) {
    const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
    return Call && Bodies.contains(Call->Text);
  });
  bool CallsOut = hasEffect(Flat, Intrinsic::CallRoutine);
  size_t OwnStmts = Flat.size();
  // The first call's objects may hold any pointer, and any may lead to them.
  ArraySet Outer;
  ExprRef Any = use(Names.makeVar("any", Type::Ptr));
  for (const ExprRef &Argument : Calls.front()->Args)
    if (ExprRef Start = split(Argument).Start; Start->Kind == Op::AddressOf) {
      Outer.insert(Start->Memory);
      append(Flat, {{Declare{.Memory = Start->Memory}},
                    {Store{load(Type::Ptr, nullptr, Start), Any}}});
    }
  for (const Effect *Call : Calls)
    for (auto [Parameter, Argument] :
         llvm::zip(parametersOf(*Call), Call->Args))
      Flat.push_back({Assign{asVar(Parameter), Argument}});
  Escapes Addresses(Flat, {});
  ArraySet Written;
  forEachStmt(Stmts(Flat).take_front(OwnStmts), [&](const Stmt &S) {
    // An array's own name stands for that of the present call.
    if (ExprRef Place = placeAccessedBy(S);
        Place && split(Place->Ops[0]).Start->Kind != Op::AddressOf)
      Written.set_union(Addresses.targetsOf(Place->Ops[0]));
  });
  if (CallsOut || Written.contains(Escapes::Elsewhere)) {
    Written.set_union(Outer);
    Written.set_union(Addresses.published());
  }
  References.remove_if([&](const auto &Entry) {
    return llvm::any_of(Entry.second.Objects, [&](const Array *Object) {
      return Written.contains(Object);
    });
  });
}

/// Takes out the references that now serve only to be passed on.
void Promoter::dropUnused() {
  VarSet Needed;
  auto Need = [&](const ExprRef &E) {
    forEachNode(E, [&](const ExprRef &Node) {
      if (Node->Variable)
        Needed.insert(asVar(split(Node).Start));
    });
  };
  for (Body *Code : Bodies.values())
    forEachStmt(Stmts(*Code).drop_front(), [&](const Stmt &S) {
      bool IsCopy = S.is<Assign>() && referenceAt(split(use(varSetBy(S))));
      if (!IsCopy && !llvm::is_contained(Calls, S.as<Effect>()))
        llvm::for_each(exprsOf(S), Need);
    });
  auto IsUnused = [&](const ExprRef &Parameter) {
    return References.contains(asVar(Parameter)) &&
           !Needed.contains(asVar(Parameter));
  };
  for (size_t Before = 0;
       std::exchange(Before, Needed.size() + 1) != Needed.size() + 1;)
    for (const Effect *Call : Calls)
      for (auto [Parameter, Argument] :
           llvm::zip(parametersOf(*Call), Call->Args))
        if (!IsUnused(Parameter))
          Need(Argument);
  for (Effect *Call : Calls) {
    std::vector<ExprRef> Kept;
    for (auto [Parameter, Argument] :
         llvm::zip(parametersOf(*Call), Call->Args))
      if (!IsUnused(Parameter))
        Kept.push_back(Argument);
    Call->Args = std::move(Kept);
  }
  for (Body *Code : Bodies.values()) {
    llvm::erase_if(Code->front().as<Effect>()->Args, IsUnused);
    eraseStmts(*Code, [&](const Stmt &S) {
      return S.is<Assign>() && IsUnused(split(use(varSetBy(S))).Start);
    });
  }
}

void Promoter::run() {
  for (Body *Code : Bodies.values())
    forEachRead(*Code, [&](const ExprRef &Read) {
      addMember(split(Read->Ops[0]), Read->Ty);
    });
  findReferences();
  dropWritten();
  // What is passed on from one that has gone is no longer known.
  findReferences();
  for (Effect *Call : Calls) {
    std::vector<ExprRef> More;
    for (auto [Parameter, Argument] :
         llvm::zip(parametersOf(*Call), Call->Args))
      if (const Reference *Found = referenceAt({Parameter}))
        for (auto [Offset, Ty] : llvm::make_first_range(Found->Members))
          More.push_back(load(Ty, nullptr, Argument + Offset));
    llvm::append_range(Call->Args, More);
  }
  for (Body *Code : Bodies.values()) {
    std::vector<ExprRef> &Parameters = Code->front().as<Effect>()->Args;
    for (const ExprRef &Parameter : std::vector(Parameters))
      if (const Reference *Found = referenceAt({Parameter}))
        for (const Var *Member : llvm::make_second_range(Found->Members))
          Parameters.push_back(use(Member));
    rewrite(*Code, [&](const ExprRef &Node) {
      if (Node->Kind != Op::Load)
        return Node;
      Address At = split(Node->Ops[0]);
      Reference *Found = referenceAt(At);
      return Found ? use(Found->Members.at({At.Offset, Node->Ty})) : Node;
    });
  }
  dropUnused();
}

void passMembersByValue(Effect &First,
                        const llvm::MapVector<llvm::StringRef, Body *> &Bodies,
                        Symbols &Names) {
  Promoter(First, Bodies, Names).run();
}

} // namespace accc::ir
