//===- Aliases.cpp - One array under two names ----------------------------===//

#include "Normalize/Aliases.h"

#include "Normalize/PointsTo.h"

using llvm::StringRef;

namespace accc::norm {

static void assumeEqual(Context &C, const ExprRef &First, const ExprRef &Second,
                        const std::string &Text) {
  ExprRef A = cast(Type::I64, First), B = cast(Type::I64, Second);
  C.assume({le(A, B), Text, C.R.Where});
  C.assume({le(B, A), Text, C.R.Where});
  C.HasGuessedAliases = true;
}

/// The marker of a copy names its member by offsets, so that it adds no Input.
static bool isOfCopy(const Effect &Alias) { return Alias.Args.size() > 2; }

bool mergeViews(Context &C) {
  Substitution Merged;
  bool Changed = eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    const Effect *Alias = asEffect(S, Intrinsic::Alias);
    if (!Alias || !C.Wanted.GuessesAliases)
      return Alias != nullptr;
    if (isOfCopy(*Alias) || !C.isKnownAtEntry(Alias->Args[0]) ||
        !C.isKnownAtEntry(Alias->Args[1]))
      return false;
    const Var *View = asVar(Alias->Args[0]);
    if (View && !mentions(Alias->Args[1], View)) {
      assumeEqual(C, Alias->Args[0], Alias->Args[1], Alias->Text);
      Merged[View] = Alias->Args[1];
    }
    return true;
  });
  if (!Merged.empty())
    rewrite(C.R.Stmts, [&](const ExprRef &Node) {
      return Node->Variable ? substitute(Node, Merged) : Node;
    });
  return Changed;
}

/// `x` for `mesh->x`.
static StringRef memberIn(StringRef Name) {
  return Name.substr(Name.find_last_of(".>") + 1);
}

namespace {

/// Sorts the Inputs into classes of equal ones.
class Merger {
public:
  explicit Merger(Context &C) : C(C) {
    for (const Input &In : C.R.Entry)
      if (In.Value->Kind == Op::Load &&
          llvm::none_of(C.R.Results, [&](const Result &Last) {
            return same(Last.Address, In.Value->Ops[0]);
          }))
        Loads.push_back(&In);
  }

  bool run(llvm::ArrayRef<Effect> Copies) {
    // Outer ones come first, so what is read through them is merged in turn.
    for (const Input *In : Loads) {
      if (const Var *First = reading(In->Value->Ty, In->Value->Ops[0]);
          First && !In->HostCopy)
        merge(In->Target, First);
      if (const Var *Owner = ownerBehind(In->Target))
        guess(In->Target, Owner,
              "'" + In->Target->Name + "' leads back to '" +
                  StringRef(Owner->Name).ltrim('&').str() + "'");
    }
    for (const Effect &Copy : Copies)
      if (const Var *Name = asVar(Copy.Args[0]); Name && C.isInput(Name))
        if (const Var *Source = sourceOf(Copy))
          guess(Name, Source, Copy.Text);
    if (Guesses.empty() || !joinsWrittenArray())
      return false;
    commit();
    return true;
  }

private:
  struct Guess {
    const Var *First, *Second;
    std::string Text;
  };

  const Var *leaderOf(const Var *V) const {
    while (const Var *Next = Links.lookup(V))
      V = Next;
    return V;
  }

  /// A container tells the extent of its elements, so its name is kept.
  bool merge(const Var *From, const Var *Into) {
    From = leaderOf(From);
    Into = leaderOf(Into);
    if (From == Into)
      return false;
    if (C.extentFrom(From) && !C.extentFrom(Into))
      std::swap(From, Into);
    Links[From] = Into;
    return true;
  }

  void guess(const Var *From, const Var *Into, std::string Text) {
    if (merge(From, Into))
      Guesses.push_back({From, Into, std::move(Text)});
  }

  bool isSamePlace(const ExprRef &A, const ExprRef &B) const {
    AddressParts First = partsOf(A), Second = partsOf(B);
    return First.isFixed() && Second.isFixed() && asVar(First.Start) &&
           asVar(Second.Start) && First.Displacement == Second.Displacement &&
           leaderOf(asVar(First.Start)) == leaderOf(asVar(Second.Start));
  }

  /// The first Input that reads \p Address, or null.
  const Var *reading(Type Ty, const ExprRef &Address) const {
    auto Found = llvm::find_if(Loads, [&](const Input *In) {
      return In->Value->Ty == Ty && !In->HostCopy &&
             isSamePlace(In->Value->Ops[0], Address);
    });
    return Found == Loads.end() ? nullptr : (*Found)->Target;
  }

  /// The Input that reads the member which \p Copy names, or null.
  const Var *sourceOf(const Effect &Copy) const {
    const Var *Pointer = asVar(Copy.Args[1]);
    for (const ExprRef &Offset : llvm::drop_begin(Copy.Args, 2))
      if (Pointer)
        Pointer = reading(Type::Ptr, use(Pointer) + Offset->Int);
    return Pointer;
  }

  /// The pointer to the object from which the Input \p V is read, or null.
  const Var *holderOf(const Var *V) const {
    const ExprRef &Value = C.valueOf(V);
    return Value->Kind == Op::Load ? asVar(partsOf(Value->Ops[0]).Start)
                                   : nullptr;
  }

  int64_t bytesBehind(const Var *Pointer) const {
    ExprRef Read = C.Pointees.lookup(Pointer);
    return Read ? Read->PointeeBytes : 0;
  }

  /// Whether the region reads a pointer of one name and offset through both.
  bool shareMember(const Var *A, const Var *B) const {
    return llvm::any_of(Loads, [&](const Input *In) {
      if (In->Target->Ty != Type::Ptr || holderOf(In->Target) != A)
        return false;
      const Var *Twin =
          reading(Type::Ptr, use(B) + partsOf(In->Value->Ops[0]).Displacement);
      return Twin && memberIn(Twin->Name) == memberIn(In->Target->Name);
    });
  }

  /// What \p Pointer seems to lead back to, or null. A link to the holder's own
  /// type is more likely one of a list.
  const Var *ownerBehind(const Var *Pointer) const {
    const Var *Holder = holderOf(Pointer);
    if (!Holder || (bytesBehind(Holder) > 0 &&
                    bytesBehind(Holder) == bytesBehind(Pointer)))
      return nullptr;
    for (const Var *Outer = holderOf(Holder); Outer; Outer = holderOf(Outer))
      if (shareMember(Pointer, Outer))
        return Outer;
    return nullptr;
  }

  bool joinsWrittenArray() const {
    PointsTo Pointers(C);
    std::vector<Cluster> Places = Pointers.clusters();
    llvm::erase_if(Places, [](const Cluster &Place) {
      return Place.Bytes.Object->Kind != Root::Program;
    });
    return llvm::any_of(Places, [&](const Cluster &Place) {
      const Var *Own = Place.Bytes.Object->Pointer;
      return Place.IsWritten && llvm::any_of(Places, [&](const Cluster &Other) {
               const Var *Its = Other.Bytes.Object->Pointer;
               return Its != Own && leaderOf(Its) == leaderOf(Own);
             });
    });
  }

  void commit() {
    for (const Guess &Each : Guesses)
      assumeEqual(C, use(Each.First), use(Each.Second), Each.Text);
    Substitution Leaders;
    for (const Var *V : llvm::make_first_range(Links))
      Leaders[V] = use(leaderOf(V));
    substitute(C.R.Stmts, Leaders);
    for (Extent &Known : C.Extents)
      for (ExprRef *End : {&Known.Begin, &Known.End})
        *End = substitute(*End, Leaders);
  }

  Context &C;
  /// Those of places that the region does not write by that name.
  std::vector<const Input *> Loads;
  llvm::DenseMap<const Var *, const Var *> Links;
  std::vector<Guess> Guesses;
};

} // namespace

bool mergeCopies(Context &C) {
  std::vector<Effect> Copies;
  bool Changed = eraseStmts(C.R.Stmts, [&](const Stmt &S) {
    const Effect *Alias = asEffect(S, Intrinsic::Alias);
    if (Alias && isOfCopy(*Alias))
      Copies.push_back(*Alias);
    return Alias && isOfCopy(*Alias);
  });
  return (C.Wanted.GuessesAliases && Merger(C).run(Copies)) || Changed;
}

} // namespace accc::norm
