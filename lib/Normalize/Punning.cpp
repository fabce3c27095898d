//===- Punning.cpp - Pointers that are also seen as other data ------------===//
//
// Types do not keep accesses apart: memcpy, a union or -fno-strict-aliasing may
// reach a pointer's bytes. So this goes by where in an element each access is.
//
//===----------------------------------------------------------------------===//

#include "Normalize/Punning.h"

#include "Normalize/Linear.h"
#include "Normalize/Naming.h"

#include "llvm/Support/MathExtras.h"

#include <numeric>
#include <set>

namespace accc::norm {
namespace {

/// The offsets `Begin + k * Stride` in a root, for any k.
struct Window {
  int64_t Begin = 0;
  int64_t Stride = 0;
  /// If not 0, anywhere in so many bytes from there: a member that is an array.
  int64_t Bytes = 0;

  auto operator<=>(const Window &) const = default;
};

/// Where in its root each pointer may point.
class Windows {
public:
  Windows(const Context &C, PointsTo &Pointers);
  /// Nothing if the pointer never gets a value.
  std::optional<Window> of(const ExprRef &Pointer) const;

private:
  bool isInOwnArray(const ExprRef &Access) const;

  const Context &C;
  PointsTo &Pointers;
  /// The key null stands for all pointers in the region's own arrays.
  std::map<const Var *, std::optional<Window>> OfVar;
};

struct Accesses {
  std::set<Window> ToPointers;
  /// With whether they may be to an array that ends a struct.
  std::set<std::pair<Window, bool>> ToOthers;
};

} // namespace

static std::optional<Window> join(std::optional<Window> A,
                                  std::optional<Window> B) {
  if (!A || !B)
    return A ? A : B;
  if (!A->Bytes != !B->Bytes)
    return Window{0, 1};
  return Window{A->Begin,
                std::gcd(std::gcd(A->Stride, B->Stride), A->Begin - B->Begin),
                std::max(A->Bytes, B->Bytes)};
}

Windows::Windows(const Context &C, PointsTo &Pointers)
    : C(C), Pointers(Pointers) {
  for (bool Grew = true; std::exchange(Grew, false);)
    forEachStmt(C.R.Stmts, [&](const Stmt &S) {
      ExprRef Place = placeWrittenBy(S);
      if (!(S.is<Assign>() || (Place && isInOwnArray(Place))) ||
          exprsOf(S).back()->Ty != Type::Ptr)
        return;
      std::optional<Window> &Known = OfVar[Place ? nullptr : varSetBy(S)];
      std::optional<Window> Wider = join(Known, of(exprsOf(S).back()));
      Grew |= std::exchange(Known, Wider) != Wider;
    });
}

bool Windows::isInOwnArray(const ExprRef &Access) const {
  return Access->Ty == Type::Ptr &&
         llvm::any_of(Pointers.targetsOf(Access->Ops[0]),
                      [](const Span &Holder) { return Holder.Object->Memory; });
}

std::optional<Window> Windows::of(const ExprRef &Pointer) const {
  const Var *V = asVar(Pointer);
  if (V ? !C.isInput(V) : Pointer->Kind == Op::Load && isInOwnArray(Pointer)) {
    auto Found = OfVar.find(V);
    return Found == OfVar.end() ? std::nullopt : Found->second;
  }
  if (Pointer->Kind == Op::Int)
    return std::nullopt;
  if (Pointer->Kind == Op::Select)
    return join(of(Pointer->Ops[1]), of(Pointer->Ops[2]));
  if (Pointer->Kind != Op::Add && !isSubarray(Pointer))
    return Window{};
  std::optional<Window> Start = of(Pointer->Ops[0]);
  if (!Start || Start->Bytes)
    return Start;
  if (isSubarray(Pointer))
    return Window{Start->Begin, Start->Stride, Pointer->Ops[1]->Int};
  Linear Step(asOffset(Pointer->Ops[1]));
  return Window{Start->Begin + Step.Constant,
                std::gcd(Start->Stride, Step.stride())};
}

static bool mayMeet(const Window &Pointer, const Window &Other,
                    bool MayEndStruct) {
  int64_t Gap = Other.Begin - Pointer.Begin;
  if (MayEndStruct && !Pointer.Stride && Gap >= Pointer.Bytes)
    return false;
  int64_t Stride = std::gcd(Pointer.Stride, Other.Stride);
  if (!Stride)
    return Gap < Pointer.Bytes && -Gap < Other.Bytes;
  Gap = llvm::mod(Gap, Stride);
  return Gap < Pointer.Bytes || Stride - Gap < Other.Bytes;
}

llvm::DenseSet<const Root *> findPunnedRoots(const Context &C,
                                             PointsTo &Pointers) {
  Windows Places(C, Pointers);
  llvm::DenseMap<const Root *, Accesses> ByRoot;
  auto Note = [&](const ExprRef &Access, bool Writes) {
    std::optional<Window> Place = Places.of(Access->Ops[0]);
    if (!Place)
      return;
    bool IsPointer = Access->Ty == Type::Ptr;
    bool MayEndStruct =
        namesMember(llvm::StringRef(Access->Spelling).rsplit('[').first);
    Place->Bytes = std::max<int64_t>(Place->Bytes, sizeOf(Access->Ty));
    for (const Span &Target : Pointers.targetsOf(Access->Ops[0])) {
      if (!Target.Object->Memory && Writes == IsPointer)
        continue;
      if (IsPointer)
        ByRoot[Target.Object].ToPointers.insert(*Place);
      else
        ByRoot[Target.Object].ToOthers.emplace(*Place, MayEndStruct);
    }
  };
  forEachRead(C.R.Stmts, [&](const ExprRef &Read) { Note(Read, false); });
  forEachStmt(C.R.Stmts, [&](const Stmt &S) {
    if (ExprRef Place = placeWrittenBy(S))
      Note(Place, true);
  });

  llvm::DenseSet<const Root *> Punned;
  for (const auto &[Object, Found] : ByRoot)
    for (const Window &Pointer : Found.ToPointers)
      for (const auto &[Other, MayEndStruct] : Found.ToOthers)
        if (mayMeet(Pointer, Other, MayEndStruct))
          Punned.insert(Object);
  return Punned;
}

} // namespace accc::norm
