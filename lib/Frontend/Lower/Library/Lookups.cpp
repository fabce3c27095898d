//===- Lookups.cpp - The compiled parts of maps and sets ------------------===//
//
// libstdc++ keeps the steps through a tree, and the hash of a string, in its
// shared library. Both are fixed by its ABI.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Models.h"

namespace accc::frontend::lowering {

using ir::Op;
using ir::Type;

bool mayInsert(const Frame &Call) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Call.Function);
  return Call.InLibrary && Method &&
         Method->getOverloadedOperator() == OO_Subscript &&
         llvm::is_contained({"map", "_Map_base"},
                            Method->getParent()->getName()) &&
         rootOf(Call.This.Address)->Kind != Op::AddressOf;
}

namespace {

/// A cursor in a red-black tree. Its head is the root's parent and has the root
/// as its own, is red, and points to the first and the last node.
class TreeWalk {
public:
  TreeWalk(Lowering &L, const CallExpr *E)
      : L(L), NodeTy(E->getArg(0)->getType()->getPointeeType()) {
    ExprRef Start = L.scalar(E->getArg(0));
    Node = L.Out.declare("node", Type::Ptr);
    L.Out.assign(Node, Start);
  }

  /// Goes to the nearest node on the side \p Ahead.
  Value step(StringRef Ahead, StringRef Behind) {
    ir::Body Down = L.Out.collect([&] {
      follow(Ahead);
      L.Out.add(ir::While{truthOf(member(here(), Behind)),
                          L.Out.collect([&] { follow(Behind); })});
    });
    ir::Body Up = L.Out.collect([&] {
      ExprRef IsRoot = ir::eq(member(parent(), "_M_parent"), here());
      L.Out.add(ir::While{
          ir::both(ir::eq(member(parent(), Ahead), here()), ir::negate(IsRoot)),
          L.Out.collect([&] { follow("_M_parent"); })});
      follow("_M_parent");
    });
    L.Out.branch(truthOf(member(here(), Ahead)), std::move(Down),
                 std::move(Up));
    return {here()};
  }

  Value stepBack() {
    ExprRef IsHead = ir::both(ir::negate(truthOf(member(here(), "_M_color"))),
                              ir::eq(member(parent(), "_M_parent"), here()));
    ir::Body ToLast = L.Out.collect([&] { follow("_M_right"); });
    L.Out.branch(IsHead, std::move(ToLast),
                 L.Out.collect([&] { step("_M_left", "_M_right"); }));
    return {here()};
  }

private:
  ExprRef here() const { return ir::use(Node); }
  ExprRef parent() const { return member(here(), "_M_parent"); }
  void follow(StringRef Link) { L.Out.assign(Node, member(here(), Link)); }

  ExprRef member(const ExprRef &Of, StringRef Name) const {
    auto Field = llvm::find_if(
        NodeTy->getAsRecordDecl()->fields(),
        [&](const FieldDecl *Each) { return Each->getName() == Name; });
    return L.Mem.read(L.Mem.field({NodeTy, Of}, *Field)).Real;
  }

  Lowering &L;
  QualType NodeTy;
  const ir::Var *Node;
};

} // namespace

std::optional<Value> stepThroughTree(Lowering &L, const CallExpr *E,
                                     const FunctionDecl *Callee) {
  TreeWalk Walk(L, E);
  return Callee->getName().ends_with("increment")
             ? Walk.step("_M_right", "_M_left")
             : Walk.stepBack();
}

/// MurmurHash64A, over the bytes in little-endian words.
std::optional<Value> hashBytes(Lowering &L, const CallExpr *E,
                               const FunctionDecl *) {
  constexpr auto Factor = static_cast<int64_t>(0xc6a4a7935bd1e995);
  std::vector<Value> Args = L.arguments({E->getArgs(), E->getNumArgs()});
  auto Xor = [](const ExprRef &A, const ExprRef &B) {
    return ir::binary(Op::BitXor, A, B);
  };
  auto Folded = [&](const ExprRef &Bits) {
    ExprRef Kept = L.Out.stable(Bits);
    return Xor(Kept, ir::binary(Op::Shr, Kept, ir::constant(Type::U64, 47)));
  };
  auto WordAt = [&](const ExprRef &Start, const ExprRef &Count) {
    const ir::Var *Word = L.Out.declare("word", Type::U64);
    L.Out.assign(Word, ir::constant(Type::U64, 0));
    L.Out.repeat(Count, [&](const ExprRef &Index) {
      ExprRef Byte =
          L.Mem.read({L.Context.UnsignedCharTy, Args[0].Real + (Start + Index)})
              .Real;
      L.Out.assign(Word,
                   ir::binary(Op::BitOr, ir::use(Word),
                              ir::binary(Op::Shl, ir::cast(Type::U64, Byte),
                                         ir::cast(Type::U64, Index * 8))));
    });
    return ir::use(Word);
  };

  const ir::Var *Hash = L.Out.declare("hash", Type::U64);
  L.Out.assign(Hash, Xor(Args[2].Real, Args[1].Real * Factor));
  auto Absorb = [&](const ExprRef &Word) {
    L.Out.assign(Hash, Xor(ir::use(Hash), Word) * Factor);
  };
  ExprRef Length = ir::cast(Type::I64, Args[1].Real);
  L.Out.repeat(Length / 8, [&](const ExprRef &Index) {
    Absorb(Folded(WordAt(Index * 8, ir::i64(8)) * Factor) * Factor);
  });
  L.Out.branch(truthOf(Length % 8), L.Out.collect([&] {
    Absorb(WordAt(Length / 8 * 8, Length % 8));
  }));
  return Value{Folded(Folded(ir::use(Hash)) * Factor)};
}

} // namespace accc::frontend::lowering
