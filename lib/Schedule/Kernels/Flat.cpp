//===- Flat.cpp - A work-item for each point ------------------------------===//
//
// The contiguous dimension goes along x, the innermost other one along y, and
// the rest together along z. Where the grid is smaller than the band, each
// work-item strides over several points.
//
//===----------------------------------------------------------------------===//

#include "Schedule/Kernels/Flat.h"

#include "IR/Links.h"
#include "IR/Messages.h"
#include "Schedule/Kernels/Accumulators.h"
#include "Schedule/Kernels/Bins.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Movable.h"
#include "Schedule/Loops/Collapse.h"
#include "Schedule/Loops/Shape.h"

#include <bit>

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

/// NVIDIA's limit along y and z.
constexpr int64_t MaxGroups = 65535;

namespace {

class FlatWriter {
public:
  FlatWriter(ProgramWriter &W, const Nest &N, size_t X, Grain Each)
      : W(W), N(N), OfPatches(Each != Grain::Point),
        Marches(Each == Grain::March), Items(W.Limits.Items), Out(W.P.R.Names),
        Sums(Out.Names, N.Reductions, N.Repair), Point(N.Point),
        Counts(W, N, Point, Items), Extents(extentsOf(W, N)) {
    Axes[0] = {X};
    for (size_t I = N.Band.size(); I-- > 0;)
      if (I != X)
        Axes[Axes[1].empty() ? 1 : 2].push_back(I);
    std::ranges::reverse(Axes[2]);
  }

  /// \p Width is that of a work-group, or 0.
  void write(const ExprRef &Width, NestRemarks *Said) {
    const Var *Lane = Out.Names.makeVar("lane", Type::I32);
    const Var *Group = Out.Names.makeVar("group", Type::I64);
    Big.take(W, Point, GpuPrivateBytes,
             isSparse() ? workItem(Intrinsic::GlobalId, 0)
                        : use(Group) * Items + wide(use(Lane)));
    ExprRef Wanted = select(eq(Width, i32(0)), usualWidth(), Width);
    Shape.Items[0] = W.Host.let(
        "width", Items < GroupItems ? minOf(Wanted, i32(Items)) : Wanted);
    // Patches of planes fill the registers, where smaller groups pack better.
    if (hasPlanes() && !Marches && !cooperates())
      Shape.Items[1] = maxOf(i32(GroupItems / 2) / Shape.Items[0], i32(1));
    else if (N.Band.size() > 1)
      Shape.Items[1] = maxOf(groupItems() / Shape.Items[0], i32(1));
    chooseGroups();
    Big.allocate(W, Shape.groupCount() * groupSize());
    Sums.allocate(W, Shape.groupCount());

    if (cooperates()) {
      Out.define(Lane, workItem(Intrinsic::LocalId, 1) * wide(Shape.Items[0]) +
                           workItem(Intrinsic::LocalId, 0));
      Out.define(Group, (workItem(Intrinsic::GroupId, 2) *
                             workItem(Intrinsic::Groups, 1) +
                         workItem(Intrinsic::GroupId, 1)) *
                                workItem(Intrinsic::Groups, 0) +
                            workItem(Intrinsic::GroupId, 0));
    }
    Sums.start(Out, both(eq(use(Group), i64(0)), eq(use(Lane), i32(0))));
    Sums.stamp(Point, orderIn(N.Band, Extents));
    Counts.clear(Out, use(Lane));
    Steps.resize(N.Band.size());
    Out.append(W.catchTraps(Out.nested([&] { axis(2); })));
    Counts.flush(Out, use(Lane));
    Sums.joinGroup(Out, use(Lane), Items);
    if (!Sums.empty())
      Out.when(eq(use(Lane), i32(0)),
               [&] { Sums.storePartial(Out, use(Group)); });

    const Location &Where = N.Source.front().Where;
    ExprRef OnePass = Sums.finishInLast(W, Out, use(Lane), Shape.groupCount());
    launch(Out.take(), Shape, 2);
    W.Host.when(negate(OnePass),
                [&] { Sums.finish(W, Where, Shape.groupCount(), Items); });
    if (Said)
      describe(*Said);
  }

private:
  bool hasPlanes() const { return OfPatches && N.Band.size() > 2; }

  bool cooperates() const {
    return !Sums.empty() || !Counts.empty() || (Big.maxOwners() && !isSparse());
  }

  bool isSparse() const {
    return hasLoneWalks(N) && !OfPatches && Sums.empty() && Counts.empty() &&
           !askedWidth(0);
  }

  ExprRef groupSize() const {
    return isSparse() ? wide(Shape.Items[0]) : i64(Items);
  }

  std::vector<ExprRef> extentsAlong(int Axis) const {
    std::vector<ExprRef> Along;
    for (size_t I : Axes[Axis])
      Along.push_back(Extents[I]);
    return Along;
  }

  /// The width that the user asked for, as a power of two that fits a group.
  int64_t askedWidth(int Axis) const {
    const LoopHints &Hints = N.Band[Axes[Axis][0]].Hints;
    unsigned Width = Hints.VectorWidth ? Hints.VectorWidth : Hints.Tile;
    if (!Width && N.Band.size() == 1)
      Width = W.P.R.VectorLength;
    return std::bit_floor(std::min(Width, GroupItems));
  }

  /// Few points are better spread over all compute units.
  ExprRef groupItems() const {
    if (cooperates() || OfPatches || askedWidth(0) || askedWidth(1) ||
        Items < GroupItems)
      return i32(Items);
    ExprRef Each = W.Host.let("share", pointsOf(N) / W.computeUnits());
    return select(lt(Each, i64(2 * GroupItems)),
                  select(lt(Each, i64(4 * Warp)), i32(Warp), i32(2 * Warp)),
                  i32(Items));
  }

  ExprRef usualWidth() {
    ExprRef Length = Extents[Axes[0][0]], Width = i32(GroupItems);
    UsualWidth = GroupItems;
    if (isSparse()) {
      for (int64_t Narrow = 2 * Warp; Narrow > 0; Narrow /= 2)
        Width = select(le(Length, W.computeUnits() * (WalksPerUnit * Narrow)),
                       i32(Narrow), Width);
      return Width;
    }
    if (N.Band.size() == 1) {
      if (askedWidth(0) && !cooperates())
        Width = i32(UsualWidth = askedWidth(0));
      else if (contains<For>(Point) && !cooperates() && !OfPatches)
        // Few long points are better spread over all compute units.
        Width = select(lt(Length, W.computeUnits() * (4 * GroupItems)),
                       select(lt(Length, W.computeUnits() * (2 * Warp)),
                              i32(Warp), i32(2 * Warp)),
                       Width);
      return Width;
    }
    bool Transposes =
        !OfPatches &&
        stridedShareOfPlaces(Point, N.Band[Axes[0][0]].Counter) > 0.3;
    int64_t Asked = askedWidth(0) || !askedWidth(1)
                        ? askedWidth(0)
                        : GroupItems / askedWidth(1);
    UsualWidth = Asked ? Asked : Transposes ? Warp / 4 : 2 * Warp;
    Width = i32(UsualWidth);
    if (!Asked) {
      Width = select(lt(Length, i64(8 * Warp)), minOf(Width, i32(Warp)), Width);
      // A row that is cut in four shares more of its sectors with other groups.
      if (!Transposes && !OfPatches)
        Width =
            select(both(lt(i64(3 * Warp), Length), le(Length, i64(4 * Warp))),
                   i32(4 * Warp), Width);
      for (int64_t Narrow : {16, 4})
        Width =
            select(le(Length, i64(Narrow)), minOf(Width, i32(Narrow)), Width);
      Width = select(le(Extents[Axes[1][0]], i64(2)), i32(GroupItems), Width);
    }
    // A patch of several planes finds the rows beside it in its group's cache.
    if (hasPlanes() && !Asked)
      return minOf(Width, i32(Warp));
    // A patch has its own rows, so it gains more from long ones.
    for (int64_t Wide : {128, 256})
      if (OfPatches)
        Width = select(lt(Length, i64(3 * Wide)), Width, i32(Wide));
    return Width;
  }

  void chooseGroups() {
    ExprRef Limit;
    if (cooperates())
      Limit = W.computeUnits() * (GroupsPerUnit * GroupItems / Items);
    else if (Big.maxOwners())
      Limit = W.computeUnits() * (GroupsPerUnit * GroupItems / Warp);
    if (ExprRef Owners = Big.maxOwners())
      Limit = minOf(Limit, maxOf(Owners / groupSize(), i64(1)));
    for (int Axis = 0; Axis < 3 && !Axes[Axis].empty(); ++Axis) {
      const LoopHints &Hints = N.Band[Axes[Axis][0]].Hints;
      int64_t Each = std::max(Hints.SeqWidth, 1U);
      ExprRef Groups = ceilDiv(productOf(extentsAlong(Axis)),
                               wide(Shape.Items[Axis]) * Each);
      ExprRef Most = Limit;
      // So narrow a group may need more than the 2^31 - 1 that x allows.
      if (!Most && Axis == 0 && askedWidth(0) && askedWidth(0) < Warp)
        Most = i64(MostStridingGroups);
      if (unsigned Asked = Hints.Short ? 1 : Hints.GangWidth)
        Most = Most ? minOf(Most, i64(Asked)) : i64(Asked);
      Strides[Axis] = Most || Each > 1;
      if (ExprRef Room = i64(Axis > 0 ? MaxGroups : MostStridingGroups);
          Strides[Axis] && (Axis > 0 || !Limit))
        Most = Most ? minOf(Most, Room) : Room;
      Shape.Groups[Axis] = W.Host.let(std::string("groups_") + "xyz"[Axis],
                                      Most ? minOf(Groups, Most) : Groups);
      if (Limit)
        Limit = maxOf(Limit / maxOf(Shape.Groups[Axis], i64(1)), i64(1));
    }
  }

  void axis(int Axis) {
    if (Axis < 0) {
      emitPoint(Out, N.Band, Steps, Point);
      return;
    }
    if (Axes[Axis].empty()) {
      axis(Axis - 1);
      return;
    }
    std::vector<ExprRef> Along = extentsAlong(Axis);
    auto Inside = [&](const ExprRef &Index) {
      for (auto [I, Step] : llvm::zip(Axes[Axis], splitIndex(Index, Along)))
        Steps[I] = Step;
      axis(Axis - 1);
    };
    std::string Name(1, "xyz"[Axis]);
    ExprRef First = workItem(Intrinsic::GlobalId, Axis);
    if (!Strides[Axis]) {
      if (Axis > 0 && asInt(productOf(Along)).value_or(INT64_MAX) > MaxGroups) {
        Skipped[Axis] = Out.Names.makeVar(Name + "_skipped", Type::I64);
        First = use(Skipped[Axis]) + First;
      }
      ExprRef Index = Out.let(Name, First);
      Out.when(lt(Index, productOf(Along)), [&] { Inside(Index); });
      return;
    }
    For &Loop = Out.loop(Name, First, productOf(Along), Inside);
    Loop.Step = workItem(Intrinsic::GlobalSize, Axis);
    // Unrolling puts several loads in flight; an outer stride seldom repeats.
    Loop.Hints.Unroll =
        Axis == 0 && !contains<For>(Point) && !OfPatches ? 4 : 1;
    if (unsigned Asked = N.Band[Axes[Axis][0]].Hints.Unroll)
      Loop.Hints.Unroll = Asked;
  }

  /// In as many parts as the limits along y and z ask for. A loop in the kernel
  /// would cost it registers.
  void launch(Stmts Kernel, Grid Part, int Axis) {
    if (Axis == 0) {
      W.launch(N.Source.front().Where, Kernel, Part);
    } else if (!Skipped[Axis]) {
      launch(Kernel, Part, Axis - 1);
    } else {
      W.Host
          .loop("group", i64(0), Shape.Groups[Axis],
                [&](const ExprRef &First) {
                  W.Host.define(Skipped[Axis], First * wide(Part.Items[Axis]));
                  Part.Groups[Axis] =
                      minOf(Shape.Groups[Axis] - First, i64(MaxGroups));
                  launch(Kernel, Part, Axis - 1);
                })
          .Step = i64(MaxGroups);
    }
  }

  void describe(NestRemarks &Said) const {
    for (int Axis = 0; Axis < 3; ++Axis) {
      int64_t Width = Axis == 0   ? UsualWidth
                      : Axis == 1 ? GroupItems / UsualWidth
                                  : 1;
      for (size_t I : Axes[Axis])
        Said.set(N.Band[I],
                 Width == 1 ? msg::Parallel() : msg::ParallelVector(Width));
    }
  }

  ProgramWriter &W;
  const Nest &N;
  bool OfPatches, Marches;
  unsigned Items;
  Builder Out;
  Accumulators Sums;
  Body Point;
  Bins Counts;
  Slices Big;
  std::vector<ExprRef> Extents, Steps;
  /// The dimensions of the band along each axis of the grid.
  std::vector<size_t> Axes[3];
  bool Strides[3] = {};
  /// The points along an axis that earlier launches have run.
  const Var *Skipped[3] = {};
  Grid Shape;
  int64_t UsualWidth = 0;
};

} // namespace

bool hasLoneWalks(const Nest &N) {
  return N.Band.size() == 1 && contains<While>(N.Point) && mayRunAgain(N.Point);
}

/// The widths of a work-group that a tuning may try.
static std::vector<int64_t> widthsFor(const ProgramWriter &W, const Nest &N) {
  // Work-items that cooperate count on whole groups.
  if (!isPlainBox(W.P, N) || (N.Band.size() == 1 && !N.Reductions.empty()))
    return {};
  return {Warp, 2 * Warp, 4 * Warp, GroupItems};
}

Way flatWay(ProgramWriter &W, const Nest &N, std::string Name, Nest Form,
            Grain Each) {
  return {std::move(Name), boolean(true), boolean(true),
          [&W, &N, Form = std::move(Form), Each](const ExprRef &Width) {
            FlatWriter(W, Form, contiguousDim(N), Each).write(Width, nullptr);
          },
          widthsFor(W, N)};
}

void addLineWay(ProgramWriter &W, const Nest &N, NestRemarks &,
                std::vector<Way> &Ways) {
  constexpr unsigned LightPoints = 4;
  if (N.Band.size() < 2 || !isOpenBox(W.P, N))
    return;
  // With a short side, neighbouring stores matter more than its length.
  const Dim *X = &N.Band[contiguousDim(N)];
  for (const Dim &D : N.Band)
    if (hasEffects(N.Point) && llvm::all_of(accessesOf(N.Point), [&](auto &A) {
          int64_t Slope = constantSlope(A.offset(), D.Counter).value_or(0);
          return !A.Writes || (Slope > 0 && Slope <= 2 * A.bytes());
        }))
      X = &D;
  const Dim &Y = N.Band[N.Band.size() - 1 - (X == &N.Band.back())];
  ExprRef IsShort =
      either(lt(X->Extent, i64(2 * Warp)), lt(Y.Extent, i64(Warp / 2)));
  if (asInt(IsShort) == 0)
    return;
  std::vector<const Var *> Counters;
  for (const Dim &D : N.Band)
    if (&D != X)
      Counters.push_back(D.Counter);
  Counters.push_back(X->Counter);
  Nest Line = N;
  ExprRef Fits = collapseDims(W.Host, Line, Counters);
  if (!contains<For>(N.Point))
    Line.Band[0].Hints.SeqWidth = LightPoints;
  Ways.push_back({"line", Fits,
                  both(IsShort, le(residentItems(W), pointsOf(N))),
                  [&W, Line](const ExprRef &) {
                    FlatWriter(W, Line, 0, Grain::Point).write(i32(0), nullptr);
                  }});
}

void addPointWay(ProgramWriter &W, const Nest &N, NestRemarks &Said,
                 std::vector<Way> &Ways) {
  Ways.push_back(
      {"points", boolean(true), boolean(true),
       [&](const ExprRef &Width) {
         FlatWriter(W, N, contiguousDim(N), Grain::Point).write(Width, &Said);
       },
       widthsFor(W, N)});
}

} // namespace accc::schedule
