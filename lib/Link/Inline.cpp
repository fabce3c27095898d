//===- Inline.cpp - Putting routines into the regions that call them ------===//

#include "Link/Inline.h"

#include "IR/Build.h"
#include "IR/Edit.h"
#include "IR/Intrinsics.h"
#include "IR/Messages.h"
#include "IR/OpenCall.h"
#include "IR/OwnFunctions.h"
#include "IR/Walk.h"
#include "Link/Encoding.h"

#include <map>

using namespace llvm;

namespace accc::link {
namespace {

/// The encoded size of all the routines that one region may take in.
constexpr size_t MaxInlinedBytes = 32 << 20;

/// Replaces each call by what \p Expand gives for it.
void expandCalls(ir::Body &Stmts,
                 function_ref<ir::Body(const ir::Stmt &)> Expand) {
  ir::Body Result;
  for (ir::Stmt &S : Stmts) {
    for (ir::Body *Inner : ir::bodiesOf(S))
      expandCalls(*Inner, Expand);
    if (ir::asEffect(S, ir::Intrinsic::CallRoutine))
      ir::append(Result, Expand(S));
    else
      Result.push_back(std::move(S));
  }
  Stmts = std::move(Result);
}

ir::Body refuse(const ir::Stmt &Call,
                function_ref<ir::Message(StringRef Name)> Cause,
                ir::Message Remedy) {
  const std::string &Symbol = Call.as<ir::Effect>()->Text;
  if (std::optional<ir::OpenCall> Open = ir::OpenCall::parse(Symbol))
    return {Open->close(Call.Where)};
  std::string Name = readableName(Symbol);
  return {ir::obstacle(Call.Where, msg::CallTo(Name), Cause(Name),
                       std::move(Remedy))};
}

/// A routine's obstacles are reported at the call.
void blameCall(ir::Body &Stmts, const ir::Location &Call) {
  for (ir::Stmt &S : Stmts) {
    if (auto *Refused = S.as<ir::Obstacle>())
      Refused->Why.Where = Call;
    for (ir::Body *Inner : ir::bodiesOf(S))
      blameCall(*Inner, Call);
  }
}

/// The branches of an open call stand at no line of their own file.
void placeAtCall(ir::Body &Stmts, const ir::Location &Call) {
  for (ir::Stmt &S : Stmts) {
    if (!S.Where.Line)
      S.Where = Call;
    for (ir::Body *Inner : ir::bodiesOf(S))
      placeAtCall(*Inner, Call);
  }
}

class Inliner {
public:
  Inliner(const Module &Home, ArrayRef<Module> Modules, const Absences &Absent)
      : Home(Home), Modules(Modules), Absent(Absent),
        Result{.CompiledWith = Home.CompiledWith} {}

  LinkedRegion run(const Fragment &Top) {
    ir::Symbols Names;
    std::optional<ir::Region> Own =
        decode(Top.Code, Names, [&](size_t Index, const ir::Capture &) {
          Globals.emplace(identityOf(Home, Top, Index), Index);
          return Index;
        });
    if (!Own)
      report_fatal_error("a region in an object file is damaged");
    Result.Region = std::move(*Own);
    Result.Region.Names = std::move(Names);
    Result.Needs.OwnCaptures = Result.Region.Captures.size();
    expand(Result.Region.Stmts);
    expandCalls(Result.Region.Stmts, [&](const ir::Stmt &Call) {
      ir::Body Loop = ir::runOnStack(Call, Recursive, Result.Region.Names);
      blameCall(Loop, Call.Where);
      return Loop;
    });
    return std::move(Result);
  }

private:
  /// A symbol, with the place in which alone it has that meaning.
  using Identity = std::pair<const void *, std::string>;

  static Identity identityOf(const Module &Owner, const Fragment &Code,
                             size_t Index) {
    if (Index >= Code.Globals.size() || Code.Globals[Index].empty())
      return {&Code, std::to_string(Index)};
    const std::string &Symbol = Code.Globals[Index];
    return {Symbol.starts_with(ir::FileLocalPrefix) ? &Owner : nullptr, Symbol};
  }

  void expand(ir::Body &Stmts) {
    expandCalls(Stmts, [&](const ir::Stmt &Call) { return resolve(Call); });
  }

  ir::Body resolve(const ir::Stmt &Call) {
    const std::string &Symbol = Call.as<ir::Effect>()->Text;
    if (Symbol.starts_with(ir::OwnFunctionPrefix))
      return {Call};
    if (auto Known = Absent.find(Symbol); Known != Absent.end())
      return refuse(
          Call, [&](StringRef) { return Known->second.first; },
          Known->second.second);
    if (auto [Owner, Routine] =
            findRoutine(Modules, Symbol, Result.Region.Kind);
        Routine)
      return inlineCall(Call, *Owner, *Routine);
    return refuse(Call, msg::RoutineNotLinked, msg::CompileRoutine());
  }

  ir::Body inlineCall(const ir::Stmt &Call, const Module &Owner,
                      const Fragment &Routine) {
    if (auto Known = Parameters.find(&Routine); Known != Parameters.end()) {
      if (!passArguments(Call, Known->second))
        return refuse(Call, msg::OtherParameters, msg::DeclareInHeader());
      Recursive.try_emplace(Routine.Symbol);
      return {Call};
    }
    InlinedBytes += Routine.Code.size();
    if (InlinedBytes > MaxInlinedBytes)
      return refuse(Call, msg::MakesRegionTooLarge, msg::SplitRegionOrLoop());
    std::optional<ir::Region> Callee =
        decode(Routine.Code, Result.Region.Names,
               [&](size_t Index, const ir::Capture &C) {
                 return import(identityOf(Owner, Routine, Index), C,
                               {&Routine, Index});
               });
    std::optional<ir::Body> Stmts =
        Callee && !Callee->Stmts.empty()
            ? passArguments(Call, Callee->Stmts.front())
            : std::nullopt;
    if (!Stmts)
      return refuse(Call, msg::OtherParameters, msg::DeclareInHeader());
    if (!is_contained(Result.Needs.Routines, &Routine))
      Result.Needs.Routines.push_back(&Routine);
    Result.CompiledWith.FuseMultiplyAdd &= Owner.CompiledWith.FuseMultiplyAdd;
    Result.CompiledWith.ReorderFloats &= Owner.CompiledWith.ReorderFloats;
    ir::Body &Own = Callee->Stmts;
    if (ir::OpenCall::parse(Routine.Symbol))
      placeAtCall(Own, Call.Where);
    Parameters.try_emplace(&Routine, Own.front());
    for (auto &[Key, Carried] :
         ir::takeCarried(Own, " in " + std::to_string(++InlinedCalls))) {
      expand(Carried.Stmts);
      Recursive[Key] = std::move(Carried);
    }
    expand(Own);
    if (Recursive.contains(Routine.Symbol)) {
      Recursive[Routine.Symbol] = {readableName(Routine.Symbol),
                                   std::move(Own)};
      return {Call};
    }
    Parameters.erase(&Routine);
    ir::append(*Stmts, ir::Stmts(Own).drop_front());
    blameCall(*Stmts, Call.Where);
    return *Stmts;
  }

  int64_t import(const Identity &Global, const ir::Capture &C,
                 const Imports::Source &From) {
    std::vector<ir::Capture> &Captures = Result.Region.Captures;
    auto [Entry, IsNew] = Globals.emplace(Global, Captures.size());
    if (IsNew) {
      Captures.push_back(C);
      Result.Needs.Sources.push_back(From);
    }
    // Only the file that defines an array is sure to know its size.
    uint64_t &Bytes = Captures[Entry->second].Bytes;
    Bytes = std::max(Bytes, C.Bytes);
    return Entry->second;
  }

  /// Assignments to take the place of \p First, the routine's first statement.
  static std::optional<ir::Body> passArguments(const ir::Stmt &Call,
                                               const ir::Stmt &First) {
    const std::vector<ir::ExprRef> &Arguments = Call.as<ir::Effect>()->Args;
    const ir::Effect *Parameters =
        ir::asEffect(First, ir::Intrinsic::Parameters);
    if (!Parameters || Parameters->Args.size() != Arguments.size())
      return std::nullopt;
    ir::Body Stmts;
    for (auto [Parameter, Argument] : zip(Parameters->Args, Arguments)) {
      if (ir::isFloat(Parameter->Ty) != ir::isFloat(Argument->Ty))
        return std::nullopt;
      Stmts.push_back({ir::Declare{Parameter->Variable}, Call.Where});
      Stmts.push_back(
          {ir::Assign{Parameter->Variable, ir::cast(Parameter->Ty, Argument)},
           Call.Where});
    }
    return Stmts;
  }

  const Module &Home;
  ArrayRef<Module> Modules;
  const Absences &Absent;
  LinkedRegion Result;
  std::map<Identity, int64_t> Globals;
  /// Of the routines that are being inlined, and of the recursive ones.
  std::map<const Fragment *, ir::Stmt> Parameters;
  /// Their calls stay, until all the others are inlined.
  ir::Functions Recursive;
  size_t InlinedBytes = 0, InlinedCalls = 0;
};

} // namespace

LinkedRegion inlineRoutines(const Fragment &Region, const Module &Home,
                            ArrayRef<Module> Modules, const Absences &Absent) {
  return Inliner(Home, Modules, Absent).run(Region);
}

void refuseCalls(ir::Region &R) {
  takeGlobals(R);
  expandCalls(R.Stmts, [](const ir::Stmt &Call) {
    return refuse(Call, msg::CannotWaitFor, msg::RemoveOtherObstacles());
  });
}

} // namespace accc::link
