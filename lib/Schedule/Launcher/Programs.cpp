//===- Programs.cpp - An outline on each kind of device -------------------===//

#include "Schedule/Launcher/Programs.h"

#include "Analysis/Liveness.h"
#include "IR/Intrinsics.h"
#include "IR/Links.h"
#include "IR/Messages.h"
#include "Schedule/Kernels/Kernels.h"
#include "Schedule/Kernels/Repairs.h"
#include "Schedule/Kernels/Ways.h"
#include "Schedule/Launcher/Stages.h"
#include "Schedule/Launcher/Work.h"

using namespace accc::ir;
using namespace accc::analysis;

namespace accc::schedule {

static void writeForGpu(ProgramWriter &W, const Nest &N, NestRemarks &Said) {
  NestRemarks Unreported;
  Nest Whole = withTeamRepairs(W, N);
  W.fit([&] { writeWays(W, Whole, W.writesSpare() ? Unreported : Said); });
}

static void writeForCpu(ProgramWriter &W, const Nest &N, NestRemarks &Said) {
  if (N.asSort()) {
    writeRadixSort(W, N, 1, Said);
  } else if (!N.Scans.empty()) {
    writeScan(W, N, 1, Said);
  } else if (N.Band.empty()) {
    writeSerial(W, N);
    Said.OnCpu = msg::OneWorkItem();
  } else if (!writeCpuTiles(W, N, Said) && !writeColumns(W, N, Said)) {
    writeBlocks(W, N, Said);
  }
}

Effect declineForTrap() {
  return {Intrinsic::Decline, {}, "an error branch is taken"};
}

namespace {

struct HostWriter {
  ProgramWriter &W;
  const Outline &Cut;
  const Chunks &Parts;
  Target Device;
  RemarksByNest &OfNests;

  void list(Stmts List) {
    for (const Stmt &S : List) {
      if (const Nest *N = Cut.kernelAt(S)) {
        W.Host.add(announceWork(W.P, *N));
        W.Work = costOfKernel(W.P, *N).ParallelWork;
        Parts.write(W.Host, *N, [&](const Nest &Chunk) {
          NestRemarks &Said = OfNests[S.as<Block>()->Label];
          if (Device == Target::Cpu)
            return writeForCpu(W, withRepair(W, Chunk, Device), Said);
          writeInStages(W, Chunk, Said, [&](auto &Stage, NestRemarks &Into) {
            writeForGpu(W, withRepair(W, Stage, Device), Into);
          });
        });
        // Later kernels must not run on what this one left half done.
        if (contains<Trap>(N->Source))
          W.Host.when(call(Type::Bool, Intrinsic::LookForMisses),
                      [&] { W.Host.add(declineForTrap()); });
      } else if (S.is<Trap>()) {
        W.Host.add(
            contains<Trap>(W.P.R.Stmts)
                ? declineForTrap()
                : Effect{Intrinsic::Decline,
                         {},
                         "the order of a reduction would show in its result"});
      } else if (const auto *Fresh = S.as<Declare>(); Fresh && Fresh->Memory) {
        W.Host.add(Effect{Intrinsic::Scratch,
                          {addressOf(Fresh->Memory), Fresh->Memory->Bytes}});
      } else {
        Stmt Copy = S;
        if (auto *Loop = Copy.as<For>(); Loop && !W.P.Known.isFixed(Loop->End))
          Loop->End = W.Host.let("last", Loop->End);
        for (Body *Inner : bodiesOf(Copy))
          *Inner = W.Host.nested([&] { list(*Inner); });
        W.Host.append(Copy);
      }
    }
  }
};

} // namespace

/// Puts the starting values of the cells on the device.
static Body fillCells(Planner &P, const Outline &Cut, const Cells &Scalars) {
  Builder Out(P.R.Names);
  if (!Scalars.Memory)
    return {};
  Out.add(Effect{Intrinsic::Scratch,
                 {addressOf(Scalars.Memory), Scalars.Memory->Bytes}});
  Body Whole = Cut.Stmts;
  for (const Result &Last : P.R.Results)
    Whole.push_back({Assign{Last.Source, use(Last.Source)}});
  VarSet Needed = exposedIn(Whole);
  for (const Input &In : P.R.Entry)
    if (ExprRef Cell = Scalars.Places.lookup(In.Target);
        Cell && Needed.contains(In.Target))
      Out.add(Store{Cell, use(In.Target)});
  return Out.take();
}

Program writeProgram(Planner &P, const Outline &Cut, const Cells &Scalars,
                     const Chunks &Parts, Target Device, RemarksByNest &OfNests,
                     KernelEffects &Effects) {
  ProgramWriter W(P, Scalars, {Device == Target::Gpu ? GroupItems : 1},
                  Effects);
  HostWriter{W, Cut, Parts, Device, OfNests}.list(Cut.Stmts);
  Program Result = W.finish();
  Body Start = fillCells(P, Cut, Scalars);
  if (const Array *Linked = linkedDataIn(Cut.Stmts))
    Start.push_back({Effect{Intrinsic::Follow, {addressOf(Linked)}}});
  Result.Host.insert(Result.Host.begin(), Start.begin(), Start.end());
  return Result;
}

} // namespace accc::schedule
