//===- Virtuals.cpp - What depends on an object's class -------------------===//

#include "Frontend/Lower/Dispatch.h"

#include "Frontend/Routines.h"
#include "Frontend/Targets.h"
#include "IR/Messages.h"

#include "clang/AST/CXXInheritance.h"
#include "clang/AST/Mangle.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/VTableBuilder.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/MapVector.h"

namespace accc::frontend::lowering {
namespace {

/// A part of a complete object that begins with a pointer to a virtual table.
struct Subobject {
  const CXXRecordDecl *Complete, *Class;
  int64_t Offset;
  /// Where that points, from the start of the tables of Complete.
  int64_t OffsetInTable;
};

/// Seeks the last override of a method for one base of a complete object. That
/// may have several bases of the class, each with overrides of its own.
struct OverriderSearch {
  const CXXMethodDecl *Method;
  const CXXRecordDecl *Complete;
  int64_t BaseOffset;
  const CXXMethodDecl *Final = nullptr;
  int64_t FinalOffset = 0;

  /// Returns whether the \p Class at \p Offset holds the base.
  bool visit(const CXXRecordDecl *Class, int64_t Offset) {
    const ASTContext &Context = Class->getASTContext();
    bool Holds =
        Offset == BaseOffset && declaresSameEntity(Class, Method->getParent());
    for (const CXXBaseSpecifier &Step : Class->bases()) {
      const CXXRecordDecl *Inner = Step.getType()->getAsCXXRecordDecl();
      CharUnits Start =
          Step.isVirtual()
              ? Context.getASTRecordLayout(Complete).getVBaseClassOffset(Inner)
              : Context.getASTRecordLayout(Class).getBaseClassOffset(Inner) +
                    CharUnits::fromQuantity(Offset);
      Holds |= visit(Inner, Start.getQuantity());
    }
    const CXXMethodDecl *Own =
        Holds ? Method->getCorrespondingMethodDeclaredInClass(Class) : nullptr;
    if (Own && (!Final || Class->isDerivedFrom(Final->getParent()))) {
      Final = Own;
      FinalOffset = Offset;
    }
    return Holds;
  }
};

/// Where a virtual call goes, for some classes.
struct Overrider {
  const CXXMethodDecl *Method;
  Place Object;
};

} // namespace

/// By their offsets.
static std::vector<Subobject> subobjectsOf(ASTContext &Context,
                                           const CXXRecordDecl *Complete) {
  const VTableLayout &Layout =
      cast<ItaniumVTableContext>(Context.getVTableContext())
          ->getVTableLayout(Complete);
  std::vector<Subobject> Parts;
  for (const auto &[Base, Point] : Layout.getAddressPoints())
    Parts.push_back(
        {Complete, Base.getBase(), Base.getBaseOffset().getQuantity(),
         static_cast<int64_t>(ir::sizeOf(ir::Type::Ptr) *
                              (Layout.getVTableOffset(Point.VTableIndex) +
                               Point.AddressPointIndex))});
  std::ranges::sort(Parts, {}, &Subobject::Offset);
  return Parts;
}

/// What \p Part begins with, or null if the host cannot tell.
static ExprRef tableOf(Lowering &L, const Subobject &Part) {
  std::string Giver = Targets::of(L.Context).addressGiver(Part.Complete);
  if (Giver.empty())
    return nullptr;
  return L.Host.capture(
      {.Kind = ir::Capture::Value,
       .Text = Giver + "() + " + std::to_string(Part.OffsetInTable),
       .AtFileScope = true,
       .Name = Part.Complete->getNameAsString() + "_vtable"},
      ir::Type::I64);
}

static ExprRef tablePointerAt(Lowering &L, const ExprRef &Address,
                              const Place &Object) {
  return L.Mem.loadAt(ir::Type::I64, Address,
                      {.Name = Object.Name, .Line = Object.Line});
}

void setClass(Lowering &L, const Place &Object, const CXXRecordDecl *Class) {
  if (!Class->isDynamicClass() || Class->getNumVBases())
    return;
  int64_t Done = -1;
  for (const Subobject &Part : subobjectsOf(L.Context, Class))
    if (std::exchange(Done, Part.Offset) != Part.Offset) {
      ExprRef Table = tableOf(L, Part);
      // The host may see the object, and needs the true table then.
      if (rootOf(Object.Address)->Kind != ir::Op::AddressOf)
        L.Out.branch(
            Table ? ir::lt(Table, ir::i64(0)) : ir::boolean(true),
            L.Out.collect([&] { L.Out.add(ir::Trap{ir::Trap::Rare}); }));
      L.Out.add(
          ir::Store{tablePointerAt(L, Object.Address + Part.Offset, Object),
                    Table ? Table : ir::i64(0)});
    }
}

/// Each \p Base in each class of the file that an object of the class \p Static
/// may have.
static std::vector<Subobject> candidatesFor(Lowering &L,
                                            const CXXRecordDecl *Base,
                                            const CXXRecordDecl *Static) {
  std::vector<Subobject> Found;
  for (const CXXRecordDecl *Class : Targets::of(L.Context).classes())
    if (!Class->isAbstract() &&
        (declaresSameEntity(Class, Static) || Class->isDerivedFrom(Static)))
      for (const Subobject &Part : subobjectsOf(L.Context, Class))
        if (declaresSameEntity(Part.Class, Base))
          Found.push_back(Part);
  return Found;
}

/// The class of \p Object must be certain.
static Overrider overriderFor(const CXXMethodDecl *Method, Place Object) {
  OverriderSearch Search{Method, Object.Complete, Object.OffsetInComplete};
  Search.visit(Object.Complete, 0);
  if (!Search.Final)
    return {};
  Object.Address =
      Object.Address + (Search.FinalOffset - Object.OffsetInComplete);
  Object.OffsetInComplete = Search.FinalOffset;
  return {Search.Final, Object};
}

/// Converts a covariant result to what \p Method returns.
static Value callAs(Lowering &L, const CXXMethodDecl *Method, Overrider Target,
                    ArrayRef<Value> Args, const ExprRef &Slot) {
  Target.Object.Ty = L.Context.getCanonicalTagType(Target.Method->getParent());
  Value Result = L.Calls.invoke(Target.Method, Target.Object, Args, Slot);
  QualType Wanted = Method->getReturnType();
  const CXXRecordDecl *To = Wanted->getPointeeCXXRecordDecl(),
                      *From = Target.Method->getReturnType()
                                  ->getPointeeCXXRecordDecl();
  if (!To || declaresSameEntity(From, To))
    return Result;
  std::optional<int64_t> Offset = offsetOfBase(From, To);
  if (!Offset || From->getDefinition()->getNumVBases()) {
    L.Obstacles.refuse(msg::VirtualBase(To->getName()),
                       msg::ReferToBaseBefore());
    return Result;
  }
  if (Wanted->isReferenceType())
    return {.At = {Wanted->getPointeeType(),
                   L.Mem.addressOf(Result.At) + *Offset, Result.At.Name}};
  ExprRef Pointer = L.Out.stable(Result.Real);
  return {*Offset ? ir::select(truthOf(Pointer), Pointer + *Offset, Pointer)
                  : Pointer};
}

static Place asPartOf(Place Object, const Subobject &Part) {
  Object.Complete = Part.Complete;
  Object.OffsetInComplete = Part.Offset;
  return Object;
}

std::vector<Alternative>
overridersFor(Lowering &L, const CXXMethodDecl *Method, const Place &Object,
              const ir::OpenCall &Known, ArrayRef<Value> Args,
              const ExprRef &Slot, const CXXRecordDecl *Static) {
  // Classes share a branch if they share the method and the way to its object.
  // Only a branch of its own can find a class's virtual bases.
  using Way = std::tuple<const CXXMethodDecl *, int64_t, const CXXRecordDecl *>;
  llvm::MapVector<Way, Alternative> Branches;
  ExprRef Found =
      L.Out.stable(tablePointerAt(L, Object.Address, Object), "vtable");
  const CXXRecordDecl *Base = Method->getParent();
  for (const Subobject &Part : candidatesFor(L, Base, Static ? Static : Base)) {
    std::string Giver = Targets::of(L.Context).addressGiver(Part.Complete);
    if (Giver.empty() || llvm::is_contained(Known.Covered, Giver))
      continue;
    Overrider Target = overriderFor(Method, asPartOf(Object, Part));
    auto [Entry, IsNew] = Branches.try_emplace(
        {Target.Method, Target.Object.OffsetInComplete - Part.Offset,
         Part.Complete->getNumVBases() ? Part.Complete : nullptr},
        Alternative{nameOf(Target.Method), {}, ir::boolean(false)});
    Alternative &Branch = Entry->second;
    Branch.Givers.push_back(Giver);
    Branch.IsMeant =
        ir::either(Branch.IsMeant, ir::eq(Found, tableOf(L, Part)));
    if (!IsNew)
      Target.Object.Complete = nullptr;
    Branch.Call = [=, &L] { return callAs(L, Method, Target, Args, Slot); };
  }
  auto All = llvm::make_second_range(Branches);
  return {All.begin(), All.end()};
}

/// Whether other files are likely to have classes that derive from \p Static.
/// Those of a program whose classes are all in headers, or all in one file, are
/// known already.
static bool isSpreadOverFiles(Lowering &L, const CXXMethodDecl *Method,
                              const CXXRecordDecl *Static) {
  const SourceManager &Sources = L.Context.getSourceManager();
  auto IsInMainFile = [&](const Decl *D) {
    return Sources.isInMainFile(D->getLocation());
  };
  if (!Static->isExternallyVisible() || isInLibrary(Method) ||
      Method->isVariadic())
    return false;
  std::vector<Subobject> Parts = candidatesFor(L, Method->getParent(), Static);
  auto IsElsewhere = [](const CXXMethodDecl *Each) {
    return Each->isVirtual() && !Each->isPureVirtual() && !Each->isDefined() &&
           !Each->isDefaulted() && !Each->isTemplateInstantiation();
  };
  if (Parts.empty() || IsInMainFile(Static))
    return Parts.empty();
  return isRoutine(L.Site) || llvm::any_of(Static->methods(), IsElsewhere) ||
         llvm::all_of(Parts,
                      [&](const Subobject &Part) {
                        return declaresSameEntity(Part.Complete, Static);
                      }) ||
         llvm::any_of(Parts, [&](const Subobject &Part) {
           return IsInMainFile(Part.Complete) ||
                  llvm::any_of(Part.Complete->methods(), IsElsewhere);
         });
}

static Value dispatchByClass(Lowering &L, const CXXMethodDecl *Method,
                             const Place &Object, const CXXRecordDecl *Static,
                             ArrayRef<Value> Args, const ExprRef &Slot) {
  ir::OpenCall Known{true, symbolOf(Method), nameOf(Method)};
  llvm::raw_string_ostream Class(Known.Class);
  std::unique_ptr<MangleContext>(L.Context.createMangleContext())
      ->mangleCXXRTTI(L.Context.getCanonicalTagType(Method->getParent()),
                      Class);
  return dispatchCall(
      L, overridersFor(L, Method, Object, Known, Args, Slot, Static),
      {Method->getType()->castAs<FunctionType>(), Object.Address, Args, Slot,
       &Known, isSpreadOverFiles(L, Method, Static)});
}

/// Whether \p Function or a callee makes a virtual call of \p Method.
static bool callsAgain(const FunctionDecl *Function,
                       const CXXMethodDecl *Method,
                       llvm::DenseSet<const Decl *> &Seen) {
  return Seen.insert(Function).second &&
         anyPart(Function->getBody(), [&](const Stmt *S) {
           const auto *Call = dyn_cast<CallExpr>(S);
           const FunctionDecl *Callee =
               Call ? Call->getDirectCallee() : nullptr;
           if (!Callee || isInLibrary(Callee))
             return false;
           const auto *Member = dyn_cast<MemberExpr>(Call->getCallee());
           return declaresSameEntity(Callee, Method)
                      ? !Member || !Member->hasQualifier()
                      : callsAgain(Callee, Method, Seen);
         });
}

/// Whether several overriders pass the call on, as a list, a tree's node and a
/// wrapper do. Each would be inlined into each other one, in every order.
static bool recursInSeveralWays(Lowering &L, const CXXMethodDecl *Method,
                                const CXXRecordDecl *Static) {
  llvm::DenseSet<const Decl *> Recurring;
  for (const Subobject &Part : candidatesFor(L, Method->getParent(), Static)) {
    OverriderSearch Search{Method, Part.Complete, Part.Offset};
    Search.visit(Part.Complete, 0);
    if (llvm::DenseSet<const Decl *> Seen;
        callsAgain(Search.Final, Method, Seen))
      Recurring.insert(Search.Final);
  }
  return Recurring.size() > 1;
}

/// Makes the choice among the overriders a function, which is then the only one
/// that is recursive.
static Value callDispatcher(Lowering &L, const CXXMethodDecl *Method,
                            const Place &Object, const CXXRecordDecl *Static,
                            ArrayRef<Value> Args, const ExprRef &Slot) {
  auto &All = Targets::of(L.Context).Dispatchers;
  if (!All.contains({Method, Static})) {
    FunctionDecl *Made =
        receiverOf(L.Context, Method->getType()->castAs<FunctionProtoType>(),
                   nameOf(Method));
    Made->setImplicit();
    All[{Method, Static}] = Made;
  }
  std::vector<Value> Operands = {{Object.Address}};
  llvm::append_range(Operands, Args);
  return L.Calls.invoke(All.lookup({Method, Static}), {}, Operands, Slot);
}

bool dispatchAsBody(Lowering &L) {
  Frame &Call = L.frame();
  if (!Call.Function->isImplicit() || isa<CXXMethodDecl>(Call.Function))
    return false;
  auto &All = Targets::of(L.Context).Dispatchers;
  const auto *Found = llvm::find_if(
      All, [&](const auto &Each) { return Each.second == Call.Function; });
  if (Found == All.end())
    return false;
  auto [Method, Static] = Found->first;
  Place Object{L.Context.getCanonicalTagType(Method->getParent()),
               Call.Arguments.front().Real};
  Call.Result = dispatchByClass(L, Method, Object, Static,
                                Call.Arguments.drop_front(), Call.ReturnSlot);
  return true;
}

Value callVirtual(Lowering &L, const CXXMethodDecl *Method, Place Object,
                  const CXXRecordDecl *Static, ArrayRef<Value> Args,
                  const ExprRef &Slot) {
  if (Method->hasAttr<FinalAttr>() || Method->getParent()->isEffectivelyFinal())
    return callAs(L, Method, {Method, Object}, Args, Slot);
  if (Static->isEffectivelyFinal() && !Object.Complete)
    if (std::vector<Subobject> Parts =
            candidatesFor(L, Method->getParent(), Static);
        Parts.size() == 1)
      Object = asPartOf(Object, Parts.front());
  if (Object.Complete)
    if (Overrider Target = overriderFor(Method, Object); Target.Method)
      return callAs(L, Method, Target, Args, Slot);
  return recursInSeveralWays(L, Method, Static)
             ? callDispatcher(L, Method, Object, Static, Args, Slot)
             : dispatchByClass(L, Method, Object, Static, Args, Slot);
}

/// Whether \p Base is a public base of \p Class, and is there once.
static bool isPlainBase(const CXXRecordDecl *Class, const CXXRecordDecl *Base) {
  CXXBasePaths Paths;
  return declaresSameEntity(Class, Base) ||
         (offsetOfBase(Class, Base) && Class->isDerivedFrom(Base, Paths) &&
          Paths.front().Access == AS_public);
}

/// Whether \p Object belongs to one with a \p To, and the address of that.
/// Without \p To, that of the complete object.
static std::pair<ExprRef, ExprRef> findPart(Lowering &L, const CastExpr *E,
                                            const Place &Object,
                                            const CXXRecordDecl *To) {
  const CXXRecordDecl *From = Object.Ty->getAsCXXRecordDecl();
  ExprRef Found =
      L.Out.stable(tablePointerAt(L, Object.Address, Object), "vtable");
  ExprRef Distance, IsKnown = ir::boolean(false), HasPart = IsKnown;
  std::vector<std::string> Names;
  for (const Subobject &Part : candidatesFor(L, From, From)) {
    bool Succeeds = !To || declaresSameEntity(Part.Complete, To) ||
                    Part.Complete->isDerivedFrom(To);
    ExprRef Table = tableOf(L, Part);
    // The rules for private and repeated bases are left to the host.
    if (!Table ||
        (To && Succeeds &&
         !(isPlainBase(Part.Complete, From) && isPlainBase(Part.Complete, To))))
      continue;
    Names.push_back(nameOf(Part.Complete));
    IsKnown = ir::either(IsKnown, ir::eq(Found, Table));
    if (!Succeeds)
      continue;
    HasPart = ir::either(HasPart, ir::eq(Found, Table));
    ExprRef Own =
        ir::i64((To ? *offsetOfBase(Part.Complete, To) : 0) - Part.Offset);
    Distance = Distance ? ir::select(ir::eq(Found, Table), Own, Distance) : Own;
  }
  if (Names.empty())
    L.Obstacles.refuseExpression(E, nullptr);
  else
    L.Out.branch(ir::negate(IsKnown), L.Out.collect([&] {
      L.Out.add(
          ir::Trap{ir::Trap::Rare, msg::OtherClass(ir::listOfNames(Names))});
    }));
  return {HasPart, Distance ? Object.Address + Distance : Object.Address};
}

Value dynamicCast(Lowering &L, const CastExpr *E) {
  const Expr *Operand = E->getSubExpr();
  Place Object = E->isGLValue() ? L.place(Operand)
                                : Place{Operand->getType()->getPointeeType(),
                                        L.scalar(Operand)};
  Object.Address = L.Out.stable(L.Mem.addressOf(Object));
  if (!E->isGLValue()) {
    Value Null{ir::constant(ir::Type::Ptr, 0)};
    auto Find = [&] {
      auto [Succeeds, Address] =
          findPart(L, E, Object, E->getType()->getPointeeCXXRecordDecl());
      return Value{ir::select(Succeeds, Address, Null.Real)};
    };
    return L.choose(truthOf(Object.Address), Find, [&] { return Null; });
  }
  Object.Ty = Operand->getType();
  auto [Succeeds, Address] =
      findPart(L, E, Object, E->getType()->getAsCXXRecordDecl());
  // It throws.
  L.Out.branch(ir::negate(Succeeds),
               L.Out.collect([&] { L.Out.add(ir::Trap{}); }));
  return {.At = {E->getType(), Address, Object.Name}};
}

} // namespace accc::frontend::lowering
