//===- Recursion.cpp - Recursive calls as a loop over a stack -------------===//

#include "IR/Recursion.h"

#include "IR/Build.h"
#include "IR/ByValue.h"
#include "IR/Continuation.h"
#include "IR/Edit.h"
#include "IR/Escapes.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/Scalarize.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

namespace accc::ir {

/// For each unit of Intrinsic::Room.
constexpr int64_t FramesPerRoom = 16;
/// Each call has its own copy of the code after it.
constexpr size_t MostStatements = 50000;
/// A larger frame would take the registers that the code itself needs.
constexpr int64_t MostHeldBytes = 64;

static const Effect *asCallTo(const Functions &Known, const Stmt &S) {
  const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
  return Call && Known.contains(Call->Text) ? Call : nullptr;
}

/// With \p Start itself, which comes first.
static llvm::SetVector<llvm::StringRef> reachedFrom(llvm::StringRef Start,
                                                    const Functions &Known) {
  llvm::SetVector<llvm::StringRef> Found;
  Found.insert(Start);
  for (size_t I = 0; I < Found.size(); ++I)
    forEachStmt(Known.at(Found[I]).Stmts, [&](const Stmt &S) {
      if (const Effect *Call = asCallTo(Known, S))
        Found.insert(Call->Text);
    });
  return Found;
}

namespace {

/// The frames, as arrays that the depth indexes. Numbers share one. Whatever
/// holds pointers has its own, so that Normalize can tell their targets apart.
class Stack {
public:
  struct Slot {
    Array *Frames;
    int64_t Offset;
  };

  Stack(Symbols &Names, const Var *Depth)
      : Names(Names), Depth(Depth), Shared(add("stack")) {}

  Slot reserve(const std::string &Name, int64_t Bytes, bool HoldsPointers) {
    Array *Frames = HoldsPointers ? add(Name + "_stack") : Shared;
    int64_t &Used = Sizes[Frames];
    int64_t Offset = llvm::alignTo(Used, Bytes <= 4 ? 4 : 8);
    Used = Offset + Bytes;
    return {Frames, Offset};
  }

  /// In the frame that lies \p Below the depth, once all slots are reserved.
  ExprRef addressOf(const Slot &At, int64_t Below) const {
    int64_t Bytes = frameBytes(At.Frames);
    return ir::addressOf(At.Frames) +
           (use(Depth) * Bytes + (At.Offset - Below * Bytes));
  }

  Body declare(const ExprRef &Count, const Location &Where) const {
    Body List;
    for (Array *Frames : Sizes.keys()) {
      Frames->Bytes = Count * frameBytes(Frames);
      List.push_back({Declare{.Memory = Frames}, Where});
    }
    return List;
  }

private:
  Array *add(std::string Name) {
    return Names.makeArray(std::move(Name), Storage::Private);
  }
  int64_t frameBytes(Array *Frames) const {
    return llvm::alignTo(std::max<int64_t>(Sizes.lookup(Frames), 1), 8);
  }

  Symbols &Names;
  const Var *Depth;
  Array *Shared;
  llvm::MapVector<Array *, int64_t> Sizes;
};

struct Member {
  Body Stmts;
  /// The value of `step` that starts it.
  int64_t Entry;
  ExprRef Result;

  const std::vector<ExprRef> &parameters() const {
    return Stmts.front().as<Effect>()->Args;
  }
};

struct Site {
  const Member *Caller, *Callee;
  std::vector<ExprRef> Args;
  Continuation Rest = {};
  /// The callee takes over the caller's frame.
  bool IsTail = false;
};

class Machine {
public:
  Machine(const Stmt &Call, Symbols &Names)
      : Call(*Call.as<Effect>()), Where(Call.Where), Names(Names),
        Step(Names.makeVar("step", Type::I32)),
        Depth(Names.makeVar("depth", Type::I64)), Frames(Names, Depth) {}

  Body write(const Functions &Known, llvm::StringRef Name);

private:
  void gather(const Functions &Known);
  bool findSites();
  void findInvariants();
  bool fitsRegisters(const VarSet &Vars) const;
  void shareLoop();
  Body asFlatCode() const;
  void findTailCall(Site &Each, const Escapes &Addresses) const;
  std::optional<Stmt> layOut();
  void holdLastFrame();
  Body start();
  void pass(Body &List, const Member &Callee,
            llvm::ArrayRef<ExprRef> Args) const;
  Stmt piece(int64_t Number, Body List);
  void cutAtCalls(Body &List, unsigned End, bool Resumes);
  Body jump(size_t Index, bool Resumes);
  void pop(Body &List) const;
  int64_t resumeOf(size_t Index) const {
    return static_cast<int64_t>(Members.size() + Index) + 1;
  }
  ExprRef placeOf(const Var *V, int64_t Below) const {
    return load(V->Ty, nullptr, Frames.addressOf(Slots.at(V), Below));
  }
  /// These two are for the call that was last to wait.
  Stmt save(const Var *V, const ExprRef &Value) const {
    if (const Var *Register = Held.lookup(V))
      return {Assign{Register, Value}, Where};
    return {Store{placeOf(V, 1), Value}, Where};
  }
  ExprRef saved(const Var *V) const {
    return Held.contains(V) ? use(Held.lookup(V)) : placeOf(V, 1);
  }
  void define(Body &List, const Var *V, const ExprRef &Value) const {
    List.push_back({Declare{V}, Where});
    List.push_back({Assign{V, cast(V->Ty, Value)}, Where});
  }

  static constexpr int64_t Done = 0;

  Effect Call;
  const Location Where;
  Symbols &Names;
  const Var *Step;
  /// The frames in use. A call takes one when it first waits for another, and
  /// has the next free one until then.
  const Var *Depth;
  Stack Frames;
  /// The functions that can call each other; the one of Call comes first.
  llvm::MapVector<llvm::StringRef, Member> Members;
  /// Their calls of each other, whose texts become indices into this.
  std::vector<Site> Sites;
  /// For shareLoop: a callee that returns at once.
  Member Nothing = {{{Effect{Intrinsic::Parameters}}}, 0, nullptr};
  /// The parameters that only ever get one of the first call's arguments.
  llvm::DenseMap<const Var *, ExprRef> Invariants;
  /// For the others: the variable in which a call passes the value.
  llvm::MapVector<const Var *, const Var *> Inbound;
  /// Those of which each call has its own.
  VarSet Locals;
  /// Of the variables and arrays that outlast a call.
  llvm::DenseMap<const void *, Stack::Slot> Slots;
  /// If not empty: where the call that was last to wait has those variables.
  /// They go to its frame only when its callee makes a call too.
  llvm::MapVector<const Var *, const Var *> Held;
  /// Null if all calls are tail calls.
  ExprRef Capacity;
};

} // namespace

/// A function that never calls back gets a loop of its own.
void Machine::gather(const Functions &Known) {
  auto IsMember = [&](llvm::StringRef Name) {
    return Known.at(Call.Text).TakesInCallees ||
           reachedFrom(Name, Known).contains(Call.Text);
  };
  for (llvm::StringRef Name : reachedFrom(Call.Text, Known)) {
    if (!IsMember(Name))
      continue;
    Body Stmts = Known.at(Name).Stmts;
    replaceStmts(Stmts, [&](Stmt &S) {
      const Effect *Inner = asCallTo(Known, S);
      return Inner && !IsMember(Inner->Text) ? runOnStack(S, Known, Names)
                                             : Body{std::move(S)};
    });
    auto Entry = static_cast<int64_t>(Members.size()) + 1;
    Members.insert({Name, {std::move(Stmts), Entry, Known.at(Name).Result}});
  }
  llvm::MapVector<llvm::StringRef, Body *> Bodies;
  for (auto &[Name, Each] : Members)
    Bodies[Name] = &Each.Stmts;
  passMembersByValue(Call, Bodies, Names);
  for (Body *Code : Bodies.values())
    scalarize(*Code, Names);
}

/// Returns false if the pieces would be too large.
bool Machine::findSites() {
  std::vector<const Stmt *> Calls;
  size_t Statements = 0;
  for (Member &Caller : Members.values())
    forEachStmt(Caller.Stmts, [&](const Stmt &S) {
      const Effect *Inner = asEffect(S, Intrinsic::CallRoutine);
      auto *Callee = Inner ? Members.find(Inner->Text) : Members.end();
      if (Callee == Members.end())
        return;
      const_cast<Effect *>(Inner)->Text = llvm::utostr(Sites.size());
      Sites.push_back({&Caller, &Callee->second, Inner->Args});
      Calls.push_back(&S);
    });
  for (auto [Each, At] : llvm::zip(Sites, Calls)) {
    Each.Rest = continuationOf(*At, Each.Caller->Stmts, Names);
    forEachStmt(Each.Rest.Stmts, [&](const Stmt &) { ++Statements; });
    if (Statements > MostStatements)
      return false;
  }
  return true;
}

void Machine::findInvariants() {
  VarSet All, Varying;
  for (const Member &Each : Members.values())
    All.set_union(varsRead(Each.Stmts.front()));
  for (auto [Parameter, Argument] :
       llvm::zip(Members.front().second.parameters(), Call.Args))
    Invariants[asVar(Parameter)] = Argument;
  for (bool Changed = true; std::exchange(Changed, false);)
    for (const Site &Each : Sites)
      for (auto [Parameter, Argument] :
           llvm::zip(Each.Callee->parameters(), Each.Args)) {
        const Var *To = asVar(Parameter), *From = asVar(Argument);
        ExprRef Value = Invariants.lookup(From);
        if (Value)
          Changed |= Invariants.try_emplace(To, Value).second;
        if (!All.contains(From) || Varying.contains(From) ||
            From->Ty != To->Ty || (Value && !same(Invariants[To], Value)))
          Changed |= Varying.insert(To);
      }
  for (const Var *V : All)
    if (Varying.contains(V) || !Invariants.contains(V)) {
      Invariants.erase(V);
      Inbound[V] = Names.makeVar(V->Name, V->Ty);
    }
}

static std::optional<size_t> siteOf(const Stmt &S) {
  const Effect *Call = asEffect(S, Intrinsic::CallRoutine);
  size_t Index = 0;
  return Call && llvm::to_integer(Call->Text, Index) ? std::optional(Index)
                                                     : std::nullopt;
}

static bool makesCall(Stmts List) {
  return anyStmt(List, [](const Stmt &S) { return siteOf(S).has_value(); });
}

bool Machine::fitsRegisters(const VarSet &Vars) const {
  int64_t Bytes = 0;
  for (const Var *V : Vars)
    Bytes += Invariants.contains(V) ? 0 : sizeOf(V->Ty);
  return Bytes <= MostHeldBytes;
}

/// Calls \p Change with each innermost While around a call, and with what comes
/// before it.
static void atLoopsOfCalls(Body &List,
                           llvm::function_ref<void(While &, Body &)> Change) {
  expandStmts(List, [&](Stmt &S, Body &Out) {
    if (auto *Loop = S.as<While>();
        Loop && makesCall(S) && !anyStmt(Loop->Stmts, [](const Stmt &Inner) {
          return isLoop(Inner) && makesCall(Inner);
        }))
      Change(*Loop, Out);
    Out.push_back(std::move(S));
  });
}

/// A loop over a node's children would be in two pieces, which a warp runs in
/// turn. With a call of Nothing ahead of it, both go on in a third.
void Machine::shareLoop() {
  if (Sites.size() != 1 || !makesCall(Sites[0].Rest.Stmts))
    return;
  const Stmt Pause = {Effect{Intrinsic::CallRoutine, {}, "1"}, Where};
  // What outlasts that call is what outlasts an iteration.
  Body &Function = Members.front().second.Stmts, Trial = Function;
  std::optional<Continuation> Rest;
  atLoopsOfCalls(Trial,
                 [&](While &Loop, Body &) { Loop.Stmts.push_back(Pause); });
  forEachStmt(Trial, [&](const Stmt &S) {
    if (siteOf(S) == 1U)
      Rest = continuationOf(S, Trial, Names);
  });
  if (!Rest)
    return;
  VarSet Saved = Rest->Vars;
  Saved.set_union(Sites[0].Rest.Vars);
  if (!fitsRegisters(Saved))
    return;
  eraseStmts(Rest->Stmts, [](const Stmt &S) { return siteOf(S) == 1U; });
  for (Body *List : {&Function, &Sites[0].Rest.Stmts})
    atLoopsOfCalls(*List, [&](While &, Body &Out) { Out.push_back(Pause); });
  Nothing.Entry = resumeOf(1);
  Sites.push_back({Sites[0].Caller, &Nothing, {}, std::move(*Rest)});
}

/// All the members' statements, with assignments in place of the calls.
Body Machine::asFlatCode() const {
  Body List;
  for (const Member &Each : Members.values())
    append(List, Stmts(Each.Stmts).drop_front());
  eraseStmts(List, [](const Stmt &S) { return siteOf(S).has_value(); });
  for (const Site &Each : Sites)
    for (auto [Parameter, Argument] :
         llvm::zip(Each.Callee->parameters(), Each.Args))
      List.push_back({Assign{asVar(Parameter), Argument}});
  return List;
}

void Machine::findTailCall(Site &Each, const Escapes &Addresses) const {
  const std::vector<ExprRef> &Own = Each.Caller->parameters();
  auto OutlivesFrame = [&](const ExprRef &Argument) {
    bool IsPassedOn =
        llvm::is_contained(llvm::map_range(Own, asVar), asVar(Argument));
    return llvm::all_of(Addresses.reachedFrom(Argument),
                        [&](const Array *Local) {
                          return IsPassedOn && !Addresses.holdsPointers(Local);
                        });
  };
  Each.IsTail = onlyReturns(Each.Rest.Stmts, Addresses) &&
                Addresses.published().empty() &&
                llvm::all_of(Each.Args, OutlivesFrame);
}

/// Finds room in the frames for all that outlasts a call. Returns an obstacle
/// if there is none.
std::optional<Stmt> Machine::layOut() {
  Body Flat = asFlatCode();
  Locals = varsWritten(Flat);
  Locals.remove_if([&](const Var *V) { return Invariants.contains(V); });
  Escapes Addresses(Flat, varsRead(Members.front().second.Stmts.front()));
  ArraySet Lasting = Addresses.published();
  for (Site &Each : Sites) {
    findTailCall(Each, Addresses);
    if (Each.IsTail)
      continue;
    if (!Capacity)
      Slots[Step] = Frames.reserve("resume", sizeOf(Step->Ty), false);
    Capacity = call(Type::I64, Intrinsic::Room) * FramesPerRoom;
    Each.Rest.Vars.remove_if([&](const Var *V) { return !Locals.contains(V); });
    for (const Var *V : Each.Rest.Vars) {
      if (!Slots.contains(V))
        Slots[V] = Frames.reserve(V->Name, sizeOf(V->Ty), V->Ty == Type::Ptr);
      Lasting.set_union(Addresses.reachedFrom(use(V)));
    }
    for (const Array *Memory : Each.Rest.Arrays)
      Lasting.set_union(Addresses.reachedFrom(addressOf(Memory)));
    for (const ExprRef &Argument : Each.Args)
      Lasting.set_union(Addresses.reachedFrom(Argument));
  }
  for (const Array *Memory : Lasting) {
    const std::string &Name = Memory->Name;
    std::optional<int64_t> Bytes = asInt(Memory->Bytes);
    if (!Bytes)
      return obstacle(Where, msg::SizeOf(Name), msg::SizeUnknownAtStart(Name),
                      msg::GiveFixedSize(Name));
    Slots[Memory] =
        Frames.reserve(Name, *Bytes, Addresses.holdsPointers(Memory));
  }
  return std::nullopt;
}

/// Where a function makes several calls, most callees make none.
void Machine::holdLastFrame() {
  VarSet Saved;
  bool CallsAgain = false;
  for (const Site &Each : Sites) {
    if (Each.IsTail)
      continue;
    Saved.set_union(Each.Rest.Vars);
    CallsAgain |= anyStmt(Each.Rest.Stmts, [&](const Stmt &S) {
      std::optional<size_t> Next = siteOf(S);
      return Next && !Sites[*Next].IsTail;
    });
  }
  if (!CallsAgain || !fitsRegisters(Saved))
    return;
  Held[Step] = Names.makeVar("resume", Step->Ty);
  for (const Var *V : Saved)
    Held[V] = Names.makeVar(V->Name, V->Ty);
}

Body Machine::start() {
  Body List;
  for (const Member &Each : Members.values())
    for (const ExprRef &Parameter : Each.parameters())
      if (ExprRef Value = Invariants.lookup(asVar(Parameter)))
        define(List, asVar(Parameter), Value);
  for (const Member &Each : Members.values())
    if (Each.Result)
      List.push_back({Declare{.Memory = Each.Result->Memory}, Where});
  for (const Var *V : Inbound.values())
    List.push_back({Declare{V}, Where});
  pass(List, Members.front().second, Call.Args);
  List.insert(List.begin(), {Declare{Step}, Where});
  if (!Capacity)
    return List;
  append(List, Frames.declare(Capacity, Where));
  // The first frame stores them, and GCC would warn of that.
  for (const Var *Register : Held.values())
    define(List, Register, constant(Register->Ty, 0));
  define(List, Depth, i64(1));
  List.push_back(save(Step, i32(Done)));
  return List;
}

void Machine::pass(Body &List, const Member &Callee,
                   llvm::ArrayRef<ExprRef> Args) const {
  for (auto [Parameter, Argument] : llvm::zip(Callee.parameters(), Args))
    if (const Var *V = Inbound.lookup(asVar(Parameter)))
      List.push_back({Assign{V, cast(V->Ty, Argument)}, Where});
  List.push_back({Assign{Step, i32(Callee.Entry)}, Where});
}

/// Gives up the frame of a call that has waited.
void Machine::pop(Body &List) const {
  List.push_back({Assign{Depth, use(Depth) - 1}, Where});
  for (auto [V, Register] : Held)
    List.push_back({Assign{Register, placeOf(V, 1)}, Where});
}

Body Machine::jump(size_t Index, bool Resumes) {
  const Site &Each = Sites[Index];
  Body List;
  pass(List, *Each.Callee, Each.Args);
  if (Each.IsTail) {
    if (Resumes)
      pop(List);
    return List;
  }
  if (!Resumes) {
    for (auto [V, Register] : Held)
      List.push_back({Store{placeOf(V, 1), use(Register)}, Where});
    List.push_back({Assign{Depth, use(Depth) + 1}, Where});
    List.push_back(
        {If{le(Capacity, use(Depth)), {{Trap{Trap::NoRoom}, Where}}, {}},
         Where});
  }
  for (const Var *V : Each.Rest.Vars)
    List.push_back(save(V, use(V)));
  List.push_back(save(Step, i32(resumeOf(Index))));
  return List;
}

/// Makes each call leave the block \p End.
void Machine::cutAtCalls(Body &List, unsigned End, bool Resumes) {
  for (auto At = List.begin(); At != List.end(); ++At) {
    if (std::optional<size_t> Index = siteOf(*At)) {
      List.erase(At, List.end());
      append(List, jump(*Index, Resumes));
      List.push_back({Leave{End}, Where});
      return;
    }
    if (hintsOf(*At) && makesCall(*At))
      *hintsOf(*At) = {};
    for (Body *Inner : bodiesOf(*At))
      cutAtCalls(*Inner, End, Resumes);
  }
}

/// Runs \p List if `step` is \p Number, up to its next call or its return.
Stmt Machine::piece(int64_t Number, Body List) {
  bool Resumes = Number >= resumeOf(0);
  if (Resumes)
    pop(List);
  List.push_back({Assign{Step, Capacity ? saved(Step) : i32(Done)}, Where});
  unsigned End = Names.makeLabel();
  cutAtCalls(List, End, Resumes);
  renewCounters(List, Names);
  eraseStmts(List, [&](const Stmt &S) {
    return S.is<Declare>() && Slots.contains(S.as<Declare>()->Memory);
  });
  rewrite(List, [&](const ExprRef &Node) {
    auto Slot = Slots.find(Node->Memory);
    return Slot == Slots.end() ? Node : Frames.addressOf(Slot->second, Resumes);
  });
  // No variable keeps its value from one piece to the next.
  Body Fresh;
  for (const Var *V : varsUsed(List))
    if (Locals.contains(V))
      Fresh.push_back({Declare{V}, Where});
  Fresh.push_back({Block{End, std::move(List)}, Where});
  return {If{eq(use(Step), i32(Number)), std::move(Fresh), {}}, Where};
}

Body Machine::write(const Functions &Known, llvm::StringRef Name) {
  gather(Known);
  if (!findSites())
    return {obstacle(Where, msg::CallTo(Name), msg::MakesRegionTooLarge(Name),
                     msg::SplitRegionOrLoop())};
  findInvariants();
  shareLoop();
  if (std::optional<Stmt> Refusal = layOut())
    return {*Refusal};
  holdLastFrame();
  While Loop = {ne(use(Step), i32(Done)), {}, {}, msg::RunsRecursion(Name)};
  for (const Member &Each : Members.values()) {
    Body List;
    for (const ExprRef &Parameter : Each.parameters())
      if (const Var *V = Inbound.lookup(asVar(Parameter)))
        List.push_back({Assign{asVar(Parameter), use(V)}, Where});
    append(List, Stmts(Each.Stmts).drop_front());
    Loop.Stmts.push_back(piece(Each.Entry, std::move(List)));
  }
  Body Resumed;
  for (auto [Index, Each] : llvm::enumerate(Sites)) {
    if (Each.IsTail)
      continue;
    Body List;
    for (const Var *V : Each.Rest.Vars)
      List.push_back({Assign{V, saved(V)}, Where});
    append(List, Each.Rest.Stmts);
    Resumed.push_back(piece(resumeOf(Index), std::move(List)));
  }
  // A call then passes them all by one test.
  if (Resumed.size() > 2)
    Resumed = {{If{le(i32(resumeOf(0)), use(Step)), Resumed, {}}, Where}};
  append(Loop.Stmts, Resumed);
  Body List = start();
  List.push_back({std::move(Loop), Where});
  return List;
}

Body runOnStack(const Stmt &Call, const Functions &Known, Symbols &Names) {
  return Machine(Call, Names)
      .write(Known, Known.at(Call.as<Effect>()->Text).Name);
}

} // namespace accc::ir
