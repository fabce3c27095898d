//===- Transfers.cpp - What moves to and from the device ------------------===//

#include "Schedule/Launcher/Transfers.h"

#include "Analysis/Shields.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Messages.h"
#include "IR/Parts.h"
#include "Schedule/Explain.h"
#include "Schedule/Launcher/Hull.h"
#include "Schedule/Launcher/InspectorGroups.h"
#include "Schedule/Launcher/InspectorSharing.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

namespace {

class TransferPlanner {
public:
  TransferPlanner(Planner &P, const Reordering &Reordered, Plan &Result,
                  const Array *Memory, int64_t &Room)
      : P(P), Reordered(Reordered), Result(Result), Memory(Memory), Room(Room),
        Out(P.R.Names),
        Touched(footprintOf(P.Known, P.R.Stmts, {}, Memory,
                            Memory->Bytes || Memory->LikelyBytes)) {
    // The range that a subscript's type allows may reach into another object,
    // so it serves only where there is no inspector.
    if (!Memory->Bytes && !Memory->LikelyBytes && !Touched.Unbounded.empty() &&
        !hasInspectors())
      Touched = footprintOf(P.Known, P.R.Stmts, {}, Memory);
  }

  void plan(bool IsShielded) {
    bool IsSpeculated = IsShielded && !Touched.Exact;
    for (bool Writes : {false, true}) {
      const std::vector<ByteRange> &Ranges =
          Writes ? Touched.Writes : Touched.Reads;
      if (!Ranges.empty() || Touched.isUnbounded(Writes))
        Hulls[Writes].open(Out, Memory->Name + (Writes ? "_write" : "_read"),
                           Ranges);
    }
    bool Sized = Memory->Bytes && Memory->Kind != Storage::Rows;
    ExprRef Unsure = Sized ? boolean(false) : mayReachOutside();
    if (Memory->LikelyBytes && !isDeclaredSize())
      Unsure = Out.let(
          Memory->Name + "_unsure",
          both(Unsure, negate(both(isInView(Hulls[0]), isInView(Hulls[1])))));
    if (Memory->Kind == Storage::Rows)
      findRows();
    else if (!Touched.Unbounded.empty())
      findByData();
    Unsure = either(Unsure,
                    either(AtLimits, both(boolean(isDeclaredSize()), Guessed)));
    // Kernels get further than the source beyond an error branch, too.
    bool Overshoots =
        InspectorsOvershoot || anyStmt(P.R.Stmts, [](const Stmt &S) {
          return S.is<Trap>() && !isLackOfRoom(S);
        });
    if (Overshoots && !Sized)
      Unsure = boolean(true);
    bool Loose = Overshoots || !Touched.Exact;
    ExprRef Exceeds = boolean(false);
    if (IsSpeculated && Sized)
      Exceeds = Out.let(Memory->Name + "_exceeded",
                        negate(Hull{i64(0), Memory->Bytes}.contains(Hulls[0])));
    // A last member may run on, but other members lie before it.
    if (Loose && (Sized || isDeclaredSize()))
      for (const Hull &Range : Hulls)
        Out.append(Range.clip(Sized ? Memory->Bytes : i64(Far)));

    ExprRef Gapless = boolean(false),
            RanInspectors = negate(either(either(Unknown, AtLimits), Guessed));
    for (const Fill &F : Touched.Fills)
      Gapless = either(Gapless, both(both(F.Range.Reached, F.Dense),
                                     both(le(F.Range.Begin, Hulls[1].Begin),
                                          le(Hulls[1].End, F.Range.End))));
    Gapless = both(Gapless, negate(Unknown));
    Result.FuseMultiplyAdd &= !RoundsApart;
    append(Result.Prologue, Out.take());
    bool CoversAll = Sized && !Touched.Unbounded.empty();
    auto Agrees = [&](Agreement How) {
      return both(RanInspectors, boolean(WithKernels == How));
    };
    Result.Transfers.push_back(
        {.Memory = Memory,
         .ReadBegin = Hulls[0].Begin,
         .ReadEnd = Hulls[0].End,
         .WriteBegin = Hulls[1].Begin,
         .WriteEnd = Hulls[1].End,
         .Overwritten = both(boolean(Touched.WritesFirst), Gapless),
         .Unsure = Unsure,
         .Unknown = Unknown,
         .Loose =
             both(negate(Unsure), either(Guessed, boolean(Loose || CoversAll))),
         .Gapless = both(boolean(!Touched.WritesFirst), Gapless),
         .Guessed = either(either(Guessed, Exceeds), Agrees(Agreement::Likely)),
         .Rounded = Agrees(Agreement::IfFloatsRoundAlike),
         .IsExact = Touched.Exact && Touched.Unbounded.empty(),
         .IsSpeculated = IsSpeculated});
    report();
  }

private:
  /// Whether its likely size is a last member's, for which there may be no
  /// room, and not that of a view.
  bool isDeclaredSize() const {
    return Memory->LikelyBytes && asInt(Memory->LikelyBytes);
  }

  ExprRef isInView(const Hull &Range) const {
    return Hull{i64(0), Memory->LikelyBytes}.contains(Range);
  }

  /// Whether the ranges go beyond what is sure to be touched, and so may cover
  /// memory that is not the array's.
  ExprRef mayReachOutside() {
    if (Touched.Exact || Touched.ExactWrites.empty() != Touched.Writes.empty())
      return boolean(!Touched.Exact);
    std::vector<ByteRange> All = Touched.ExactReads;
    llvm::append_range(All, Touched.ExactWrites);
    if (All.empty())
      return boolean(true);
    Hull Own, Written;
    Own.open(Out, Memory->Name + "_sure", All);
    if (!Touched.Writes.empty())
      Written.open(Out, Memory->Name + "_sure_write", Touched.ExactWrites);
    return Out.let(
        Memory->Name + "_unsure",
        negate(both(Own.contains(Hulls[0]), Written.contains(Hulls[1]))));
  }

  /// Whether an inspector finds each unbounded access.
  bool hasInspectors() {
    if (Inspectors.empty())
      Inspectors = inspectAll(P, Reordered, Touched.Unbounded, Room);
    return !Inspectors.empty();
  }

  /// Once the hulls are open. Returns whether there are any.
  bool prepareInspectors() {
    if (!hasInspectors())
      return false;
    llvm::ArrayRef<Hull> Widened = Hulls;
    if (Memory->Kind == Storage::Rows)
      Widened = {};
    for (Inspection &Inspector : Inspectors)
      Result.SharesSearch &= shareLoops(Inspector, Widened, P.R.Names);
    return true;
  }

  /// The ranges that the subscripts' types, masks and remainders allow.
  std::optional<std::array<Hull, 2>> findLimits() {
    Footprint Most = footprintOf(P.Known, P.R.Stmts, {}, Memory);
    if (!Most.Unbounded.empty())
      return std::nullopt;
    std::array<Hull, 2> Found;
    for (bool Writes : {false, true})
      if (asVar(Hulls[Writes].Begin))
        Found[Writes].open(Out, Memory->Name + "_limit",
                           Writes ? Most.Writes : Most.Reads);
    return Found;
  }

  /// Leaves the inspectors if they can find nothing new.
  Stmt leaveAtLimits(unsigned Label) const {
    const auto &[Read, Written] = *Limits;
    Body Stop =
        asVar(Read.Begin) ? Hulls[0].cover(Read.Begin, Read.End) : Body();
    Stop.push_back({Leave{Label}});
    return {If{both(Hulls[1].contains(Written),
                    either(Hulls[1].contains(Read), Hulls[0].contains(Read))),
               std::move(Stop),
               {}}};
  }

  void runInspectors() {
    if (Inspectors.empty())
      return;
    if (!Result.SearchWork) {
      Builder Start(P.R.Names);
      Result.SearchWork = Start.variable("search_work", real(0));
      append(Result.Prologue, Start.take());
    }
    Block All = {P.R.Names.makeLabel(), {}};
    ExprRef Work = use(Result.SearchWork);
    if (Memory->Kind == Storage::Rows)
      Out.add(Effect{Intrinsic::BeginRows,
                     {addressOf(Memory), Memory->Parent->Base}});
    auto Note = [&](const Touch &At) {
      if (Memory->Kind == Storage::Rows)
        return Body{
            {Effect{Intrinsic::TouchRow,
                    {addressOf(Memory), At.Slot, At.Row, At.Begin, At.End}}}};
      Body Covers;
      for (bool Writes : {false, true})
        if (Writes ? At.Writes : At.Reads)
          append(Covers, Hulls[Writes].cover(At.Begin, At.End));
      if (Limits)
        Covers.push_back(leaveAtLimits(All.Label));
      return Covers;
    };
    for (const Inspection &Inspector : Inspectors) {
      InspectorsOvershoot |= Inspector.Loose;
      RoundsApart |= Inspector.RoundsApart;
      WithKernels = std::max(WithKernels, Inspector.WithKernels);
      append(All.Stmts, Inspector.with(Note, P.R.Names));
      // A shared loop only ends its own pieces early.
      if (Limits)
        All.Stmts.push_back(leaveAtLimits(All.Label));
      Work = Work + Inspector.Work;
    }
    // Under fast math, the host and a device each round in their own way.
    if (P.Opts.Approximate != Approximations::None)
      forEachNode(All.Stmts, [&](const ExprRef &E) {
        if (roundsOrRaises(*E))
          WithKernels = Agreement::Likely;
      });
    All.Stmts.push_back({Assign{Result.SearchWork, Work}});
    Limits ? Out.add(std::move(All)) : Out.append(All.Stmts);
  }

  /// Lets the runtime weigh their work before it has been spent.
  void foreseeInspectors() {
    ExprRef Work = real(0);
    for (const Inspection &Inspector : Inspectors)
      Work = Work + Inspector.Work;
    Work = select(call(Type::Bool, Intrinsic::IsBounded, {Memory->Base}),
                  real(0), Work);
    ExprRef &All = Result.LeastSearchWork;
    All = All ? All + Work : Work;
  }

  /// Makes the ranges say only whether the array is read, and written.
  void coverDirections() {
    for (const Hull &Range : Hulls)
      if (asVar(Range.Begin))
        Out.append(Range.cover(i64(0), i64(1)));
  }

  void coverAll(const ExprRef &Bytes) {
    for (bool Writes : {false, true})
      if (Touched.isUnbounded(Writes))
        Out.append(Hulls[Writes].cover(i64(0), Bytes));
  }

  void findByData() {
    if (Memory->Bytes)
      return coverAll(Memory->Bytes);
    // A likely size serves until it has once been too small.
    if (Memory->LikelyBytes)
      Guessed = Out.let(Memory->Name + "_guessed",
                        negate(call(Type::Bool, Intrinsic::HasMissed)));
    Inspected = prepareInspectors();
    ExprRef Bounded = Out.let(
        Memory->Name + "_mapped",
        both(negate(Guessed),
             Inspected ? call(Type::Bool, Intrinsic::IsBounded, {Memory->Base})
                       : boolean(true)));
    // Limits that lie within a mapping save the kernels their checks.
    if (Inspected)
      Limits = findLimits();
    (Limits ? AtLimits : Unknown) = Bounded;
    if (Inspected && !Limits && !Memory->LikelyBytes)
      foreseeInspectors();
    Out.when(
        Guessed, [&] { coverAll(Memory->LikelyBytes); },
        [&] {
          Out.when(
              Bounded, [&] { Limits ? coverLimits() : coverDirections(); },
              [&] { runInspectors(); });
        });
  }

  void coverLimits() {
    for (auto [Range, Limit] : llvm::zip(Hulls, *Limits))
      if (asVar(Range.Begin))
        Out.append(Range.cover(Limit.Begin, Limit.End));
  }

  void findRows() {
    coverDirections();
    const Array *Root = rootOf(Memory);
    Inspected = Root == Memory->Parent && Root->Kind == Storage::Host &&
                prepareInspectors();
    // Parents come first, so the root's footprint has been found.
    auto Parent = llvm::find_if(Result.Transfers,
                                [&](auto &T) { return T.Memory == Root; });
    // Only an inspector gives rows the bounds that kernels check.
    bool NeedsBounds = Result.Undoable && (P.R.Kind == ConstructKind::Kernels ||
                                           mayRunAgain(P.R.Stmts));
    ExprRef Attached =
        Parent == Result.Transfers.end() || Root->HostCopy
            ? boolean(false)
            : either(le(Parent->ReadEnd, Parent->ReadBegin),
                     NeedsBounds && Inspected
                         ? boolean(false)
                         : call(Type::Bool, Intrinsic::IsAttached,
                                {Root->Base + Parent->ReadBegin}));
    if (NeedsBounds && !Inspected && !asInt(Attached))
      Out.when(both(lt(Parent->ReadBegin, Parent->ReadEnd), Attached), [&] {
        Out.add(Effect{
            Intrinsic::Decline,
            {},
            "iterations past an error branch might follow stale pointers in '" +
                Root->Name + "'"});
      });
    Out.when(negate(Attached), [&] {
      if (Inspected)
        runInspectors();
      else
        Out.add(Effect{
            Intrinsic::Decline,
            {},
            "the rows of '" + Memory->Name +
                "' are not on the device, and their sizes are not known"});
    });
  }

  /// Whether a clause gives ranges down to these rows.
  bool areRowsStated() const {
    size_t Ranges = 1;
    for (const Array *Level = Memory; Level->Parent; Level = Level->Parent)
      ++Ranges;
    return llvm::any_of(P.R.Transfers, [&](const StatedTransfer &Stated) {
      return Stated.Name == rootOf(Memory)->Name &&
             llvm::StringRef(Stated.Text).count("][") + 1 >= Ranges;
    });
  }

  void report() {
    std::optional<Remark> Said = explainTransfer(P, Memory, Touched);
    if (!Said)
      return;
    if (Memory->LikelyBytes && !Touched.Unbounded.empty())
      Said->Details.push_back({P.R.Where, msg::SubscriptsChecked()});
    else if (Inspected)
      Said->Details.push_back({P.R.Where, msg::ExtentInspected()});
    else if (Memory->Kind == Storage::Rows && !areRowsStated())
      Said->Details.push_back({P.R.Where, msg::NameRows()});
    else if (asInt(Unknown) == 1)
      Said->Details.push_back({P.R.Where, msg::NameExtent()});
    if (WithKernels == Agreement::Likely && !Memory->LikelyBytes)
      Said->Details.push_back({P.R.Where, msg::SubscriptsChecked()});
    if (RoundsApart)
      Said->Details.push_back({P.R.Where, msg::RoundsAsInspector()});
    Result.Remarks.push_back(std::move(*Said));
  }

  Planner &P;
  const Reordering &Reordered;
  Plan &Result;
  const Array *Memory;
  int64_t &Room;
  Builder Out;
  Footprint Touched;
  std::vector<Inspection> Inspectors;
  /// Of the reads, and of the writes.
  Hull Hulls[2];
  ExprRef Unknown = boolean(false);
  std::optional<std::array<Hull, 2>> Limits;
  /// The ranges are those of its likely size, or are its limits.
  ExprRef Guessed = boolean(false), AtLimits = boolean(false);
  Agreement WithKernels = Agreement::Exact;
  bool InspectorsOvershoot = false, RoundsApart = false, Inspected = false;
};

} // namespace

bool planTransfers(Planner &P, const Reordering &Reordered, Plan &Result) {
  for (const StatedTransfer &Stated : P.R.Transfers)
    Result.Remarks.push_back(
        {P.R.Where, msg::Generating(Stated.Clause, Stated.Text)});
  ArraySet Used = arraysWritten(P.R.Stmts);
  Used.set_union(arraysUsed(P.R.Stmts));
  ArraySet Shielded = arraysShielded(P.R.Stmts);
  int64_t Room = MaxInspectorOperations;
  for (bool Rows : {false, true})
    for (const Array *Memory : Used)
      if (isTransferred(Memory) && (Memory->Kind == Storage::Rows) == Rows)
        TransferPlanner(P, Reordered, Result, Memory, Room)
            .plan(Shielded.contains(Memory));
  return Room >= 0;
}

} // namespace accc::schedule
