//===- SmallRoom.cpp - Stacks in a work-item's own memory -----------------===//

#include "Schedule/Kernels/SmallRoom.h"

#include "Analysis/Accesses.h"
#include "Schedule/Frames.h"
#include "Schedule/Kernels/Flat.h"

using namespace accc::ir;

namespace accc::schedule {

ExprRef assumeSmallRoom(Region &R, Body &List, int64_t MostBytes) {
  const Var *Room = roomOf(R);
  if (!Room)
    return nullptr;
  Substitution First = {{Room, i64(1)}};
  int64_t Total = 0;
  for (const Array *Memory : analysis::arraysDeclared(List)) {
    if (!mentions(Memory->Bytes, Room))
      continue;
    ExprRef Bytes = substitute(Memory->Bytes, First);
    if (!asInt(Bytes))
      return nullptr;
    Total += Bytes->Int;
    Array *Fixed = R.Names.makeArray(Memory->Name, Storage::Private);
    Fixed->Bytes = Bytes;
    redirect(List, Memory, Fixed, i64(0));
    replaceStmts(List, [&](Stmt &S) {
      if (auto *Life = S.as<Declare>(); Life && Life->Memory == Memory)
        Life->Memory = Fixed;
      return Body{std::move(S)};
    });
  }
  substitute(List, First);
  return Total > 0 && Total <= MostBytes ? eq(use(Room), i64(1)) : nullptr;
}

void addSmallRoomWay(ProgramWriter &W, const Nest &N, NestRemarks &,
                     std::vector<Way> &Ways) {
  Nest Form = N;
  if (ExprRef IsSmall = assumeSmallRoom(W.P.R, Form.Point, GpuPrivateBytes)) {
    Ways.push_back(flatWay(W, N, "small-room", std::move(Form), Grain::Point));
    Ways.back().Possible = IsSmall;
  }
}

} // namespace accc::schedule
