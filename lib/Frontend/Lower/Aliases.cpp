//===- Aliases.cpp - One array under two names ----------------------------===//
//
//   std::span<int> s(v);
//   #pragma acc region                          tested: s.data() == v.data()
//   { s[i] = ...; ... = v[j]; }          =>     { v[i] = ...; ... = v[j]; }
//
// As two arrays they would overlap, and the launch would leave the region to
// the host. What is found here is a guess, which the launch tests.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Aliases.h"

#include "IR/Intrinsics.h"
#include "IR/Walk.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/Basic/SourceManager.h"

namespace accc::frontend::lowering {

/// Parameters and initializers may lead in a circle.
constexpr unsigned MaxSteps = 12;

static bool isView(QualType Ty) {
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class ? isStandard(Class, {"span", "basic_string_view"}) ||
                     Class->getName() == "__normal_iterator"
               : Ty->isPointerType();
}

static StringRef nameOfCallee(const CallExpr *E) {
  const FunctionDecl *Callee = E->getDirectCallee();
  return Callee && Callee->getIdentifier() && isInLibrary(Callee)
             ? Callee->getName()
             : "";
}

/// A variable, or a member of one or of `*this`: its declarations, outermost
/// first. Empty for anything else.
using Path = SmallVector<const ValueDecl *, 2>;

static Path pathOf(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  if (const ValueDecl *Variable = variableNamedBy(E))
    return {Variable};
  const auto *Member = dyn_cast<MemberExpr>(E);
  if (!Member || !isa<FieldDecl>(Member->getMemberDecl()))
    return {};
  if (isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts()))
    return {Member->getMemberDecl()};
  Path Whole = Member->isArrow() ? Path() : pathOf(Member->getBase());
  if (!Whole.empty())
    Whole.push_back(Member->getMemberDecl());
  return Whole;
}

/// Whether \p Name is given other elements anywhere behind \p Start.
static bool isRebound(const Path &Name, const VarDecl *Start) {
  const auto *Function = dyn_cast<FunctionDecl>(Start->getDeclContext());
  auto IsName = [&](const Expr *E) { return E && pathOf(E) == Name; };
  auto Rebinds = [&](const Stmt *S) {
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S))
      return (Operator->isAssignmentOp() ||
              llvm::is_contained({OO_PlusPlus, OO_MinusMinus},
                                 Operator->getOperator())) &&
             IsName(Operator->getArg(0));
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Method = dyn_cast<CXXMemberCallExpr>(S);
    if (Call && llvm::is_contained({"swap", "move", "exchange", "reset"},
                                   nameOfCallee(Call)))
      return llvm::any_of(Call->arguments(), IsName) ||
             (Method && IsName(Method->getImplicitObjectArgument()));
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    return IsName(Unary && Unary->getOpcode() == UO_AddrOf ? Unary->getSubExpr()
                                                           : targetOf(S));
  };
  return !Function || anyPart(Function->getBody(), [&](const Stmt *S) {
    return Rebinds(S) &&
           Start->getASTContext().getSourceManager().isBeforeInTranslationUnit(
               Start->getLocation(), S->getBeginLoc());
  });
}

namespace {

/// A place among the elements of Owner.
struct Origin {
  Path Owner;
  int64_t Bytes = 0;
};

struct CallFinder : DynamicRecursiveASTVisitor {
  explicit CallFinder(const FunctionDecl *Wanted) : Wanted(Wanted) {
    ShouldVisitTemplateInstantiations = true;
  }
  bool TraverseDecl(Decl *D) override {
    return !D || (!isa<TranslationUnitDecl>(D) && isInLibrary(D)) ||
           DynamicRecursiveASTVisitor::TraverseDecl(D);
  }
  bool VisitFunctionDecl(FunctionDecl *D) override {
    HasMain |= D->isMain();
    return true;
  }
  bool VisitCallExpr(CallExpr *E) override {
    if (declaresSameEntity(E->getDirectCallee(), Wanted) &&
        E->getNumArgs() == Wanted->getNumParams())
      Calls.push_back(E);
    return true;
  }

  const FunctionDecl *Wanted;
  std::vector<const CallExpr *> Calls;
  bool HasMain = false;
};

/// Follows views back to their owners, within a function and for one call of
/// it.
struct Tracer {
  ASTContext &Context;
  const CallExpr *Call = nullptr;
  unsigned Steps = 0;

  Origin ofName(const Path &Name) {
    const auto *Variable = dyn_cast<VarDecl>(Name.front());
    if (Name.size() > 1 || !Variable || !Variable->hasLocalStorage() ||
        ++Steps > MaxSteps ||
        !(Variable->getType()->isReferenceType() ||
          isView(Variable->getType())))
      return {Name};
    const Expr *Source = Variable->getInit();
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Variable))
      Source =
          Call && declaresSameEntity(cast<Decl>(Variable->getDeclContext()),
                                     Call->getDirectCallee())
              ? Call->getArg(Parameter->getFunctionScopeIndex())
              : nullptr;
    std::optional<Origin> Found =
        Source && !isRebound(Name, Variable) ? of(Source) : std::nullopt;
    return Found && !isRebound(Found->Owner, Variable) ? *Found : Origin{Name};
  }

  std::optional<Origin> moved(const Expr *From, const Expr *Count,
                              QualType Element) {
    Expr::EvalResult Known;
    std::optional<Origin> Found = of(From);
    if (!Found || Element.isNull() || Count->isValueDependent() ||
        !Count->EvaluateAsInt(Known, Context))
      return std::nullopt;
    Found->Bytes +=
        Known.Val.getInt().getExtValue() * bytesOf(Context, Element);
    return Found;
  }

  std::optional<Origin> ofElement(const Expr *E) {
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
      return moved(Subscript->getBase(), Subscript->getIdx(), E->getType());
    const auto *Operator = dyn_cast<CXXOperatorCallExpr>(E);
    if (Operator && Operator->getOperator() == OO_Subscript &&
        Operator->getNumArgs() == 2)
      return moved(Operator->getArg(0), Operator->getArg(1), E->getType());
    const auto *Method = dyn_cast<CXXMemberCallExpr>(E);
    return Method && nameOfCallee(Method) == "front"
               ? of(Method->getImplicitObjectArgument())
               : std::nullopt;
  }

  std::optional<Origin> ofCall(const CallExpr *E) {
    const auto *Method = dyn_cast<CXXMemberCallExpr>(E);
    const Expr *Object = Method            ? Method->getImplicitObjectArgument()
                         : E->getNumArgs() ? E->getArg(0)
                                           : nullptr;
    StringRef Name = nameOfCallee(E);
    if (Object &&
        (llvm::is_contained(
             {"data", "begin", "cbegin", "c_str", "get", "first"}, Name) ||
         (Method && isa<CXXConversionDecl>(Method->getMethodDecl()))))
      return of(Object);
    const auto *Span = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        E->getType()->getAsCXXRecordDecl());
    return Span && Name == "subspan" && E->getNumArgs()
               ? moved(Object, E->getArg(0),
                       Span->getTemplateArgs()[0].getAsType())
               : std::nullopt;
  }

  std::optional<Origin> of(const Expr *E) {
    E = E->IgnoreImplicit()->IgnoreParenCasts();
    if (Path Name = pathOf(E); !Name.empty())
      return ofName(Name);
    if (const auto *Made = dyn_cast<CXXConstructExpr>(E);
        Made && Made->getNumArgs() && isView(E->getType()))
      return of(Made->getArg(0));
    if (const auto *Unary = dyn_cast<UnaryOperator>(E);
        Unary && Unary->getOpcode() == UO_AddrOf)
      return ofElement(Unary->getSubExpr()->IgnoreParens());
    if (const auto *Sum = dyn_cast<BinaryOperator>(E);
        Sum && Sum->getOpcode() == BO_Add)
      return moved(Sum->getLHS(), Sum->getRHS(),
                   E->getType()->getPointeeType());
    const auto *Invoked = dyn_cast<CallExpr>(E);
    return Invoked ? ofCall(Invoked) : std::nullopt;
  }
};

/// A way from the region to some elements.
struct Route {
  Path Name;
  const Expr *Mention;
  /// Mention is a closure, which has captured Name in this member.
  const FieldDecl *Capture = nullptr;
};

} // namespace

static bool leadsToElements(QualType Ty) {
  Ty = Ty.getNonReferenceType();
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return (isView(Ty) && !Ty->isFunctionPointerType()) || Ty->isArrayType() ||
         isStandardArray(Ty) ||
         (Class && isStandard(Class, {"basic_string", "unique_ptr"}));
}

static std::vector<Route> routesOf(Lowering &L) {
  std::vector<Route> Routes;
  auto Add = [&](const Route &New) {
    if (leadsToElements(New.Name.back()->getType()) &&
        llvm::none_of(Routes, [&](const Route &Old) {
          return Old.Name == New.Name && Old.Capture == New.Capture;
        }))
      Routes.push_back(New);
  };
  anyPart(L.Site.Compute.Governed, [&](const Stmt *S) {
    const auto *E = isa<DeclRefExpr, MemberExpr>(S) ? cast<Expr>(S) : nullptr;
    Path Name = E ? pathOf(E) : Path();
    if (Name.empty() || isDeclaredInside(L.Site, Name.front()))
      return false;
    Add({Name, E});
    if (const CXXRecordDecl *Closure = E->getType()->getAsCXXRecordDecl();
        Closure && Closure->isLambda())
      for (auto [Captured, Field] :
           llvm::zip(Closure->captures(), Closure->fields()))
        if (Captured.capturesVariable() &&
            (Field->getType()->isReferenceType() || isView(Field->getType())))
          Add({{Captured.getCapturedVar()}, E, Field});
    return false;
  });
  return Routes;
}

/// The calls of the region's function, if it takes a container or a view of one
/// and the file seems to have them all. Bare pointers are left to the launch.
static std::vector<const CallExpr *> callsOf(Lowering &L) {
  CallFinder Finder(L.Site.Function);
  if (llvm::any_of(L.Site.Function->parameters(), [](const ParmVarDecl *Each) {
        QualType Ty = Each->getType().getNonReferenceType();
        return Ty->isRecordType() && leadsToElements(Ty);
      }))
    Finder.TraverseAST(L.Context);
  if (Finder.Calls.empty() ||
      (L.Site.Function->isExternallyVisible() && !Finder.HasMain))
    return {nullptr};
  return Finder.Calls;
}

static void noteAlias(Lowering &L, const Route &View, const Route &Owner,
                      int64_t Bytes) {
  auto Start = [&](const Route &Way) {
    Place Object = L.place(Way.Mention);
    return firstElementOf(L, Way.Capture ? L.Mem.field(Object, Way.Capture)
                                         : Object);
  };
  ir::Body Stmts = L.Out.collect([&] {
    ExprRef Second = Start(View), First = Start(Owner);
    if (First && Second)
      L.Out.add(ir::Effect{ir::Intrinsic::Alias,
                           {Second, First + Bytes},
                           ("'" + View.Name.back()->getName() + "' leads to '" +
                            Owner.Name.back()->getName() + "'")
                               .str()});
  });
  if (!ir::contains<ir::Obstacle>(Stmts))
    llvm::append_range(L.Out.Prologue, Stmts);
}

/// The member at whose first element \p E points, or null.
static const Expr *memberBehind(const Expr *E) {
  E = E->IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E);
      Method && llvm::is_contained({"data", "get"}, nameOfCallee(Method)))
    E = Method->getImplicitObjectArgument()->IgnoreParenImpCasts();
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member && isa<FieldDecl>(Member->getMemberDecl()) ? E : nullptr;
}

/// Whether \p E is a chain of members from `this`, or from a variable, which
/// the region also names.
static bool startsInRegion(Lowering &L, const Expr *E) {
  while (const auto *Member = dyn_cast<MemberExpr>(E))
    E = Member->getBase()->IgnoreParenImpCasts();
  const ValueDecl *Variable = variableNamedBy(E);
  return anyPart(L.Site.Compute.Governed, [&](const Stmt *S) {
    return isa<CXXThisExpr>(E)
               ? isa<CXXThisExpr>(S)
               : Variable && isa<DeclRefExpr>(S) &&
                     cast<DeclRefExpr>(S)->getDecl() == Variable;
  });
}

/// A callee may reach the same elements through the member.
static void noteCopyOfMember(Lowering &L, const Route &Way) {
  const auto *Local = dyn_cast<VarDecl>(Way.Name.back());
  if (!Local || !Local->isLocalVarDecl() || !Local->getInit() || Way.Capture ||
      !Local->getType()->isPointerType() || isRebound(Way.Name, Local))
    return;
  const Expr *Member = memberBehind(Local->getInit());
  if (!Member || !startsInRegion(L, Member) ||
      (!pathOf(Member).empty() && isRebound(pathOf(Member), Local)))
    return;
  ExprRef Copy, Start;
  if (!L.Out
           .collect([&] {
             Copy = firstElementOf(L, L.place(Way.Mention));
             Start = firstElementOf(L, L.place(Member));
           })
           .empty())
    return;
  std::vector<ExprRef> Args;
  while (Start && Start->Kind == ir::Op::Load) {
    int64_t Offset = 0;
    for (Start = Start->Ops[0];
         Start->Kind == ir::Op::Add && ir::asInt(Start->Ops[1]);
         Start = Start->Ops[0])
      Offset += Start->Ops[1]->Int;
    Args.insert(Args.begin(), ir::i64(Offset));
  }
  if (Args.empty())
    return;
  Args.insert(Args.begin(), {Copy, Start});
  StringRef Name = cast<MemberExpr>(Member)->getMemberDecl()->getName();
  L.Out.Prologue.push_back({ir::Effect{
      ir::Intrinsic::Alias, Args,
      ("'" + Local->getName() + "' leads to the member '" + Name + "'")
          .str()}});
}

void noteAliases(Lowering &L) {
  // A data clause speaks of one name, and would then bind the other too.
  if (llvm::any_of(L.Site.Compute.Pragma.Clauses,
                   [](const Clause &C) { return !C.Sections.empty(); }))
    return;
  std::vector<Route> Routes = routesOf(L);
  for (const Route &Way : Routes)
    noteCopyOfMember(L, Way);
  if (Routes.size() < 2)
    return;
  // An owner tells the extent of its elements, so its name is the one to keep.
  std::ranges::stable_partition(Routes, [](const Route &Way) {
    return !isView(Way.Name.back()->getType().getNonReferenceType());
  });
  std::vector<const CallExpr *> Calls = callsOf(L);
  std::vector<std::vector<Origin>> Origins;
  for (const Route &Way : Routes) {
    Origins.emplace_back();
    for (const CallExpr *Call : Calls)
      Origins.back().push_back(Tracer{L.Context, Call}.ofName(Way.Name));
  }
  for (size_t View = 1; View < Routes.size(); ++View)
    for (size_t Owner = 0; Owner < View; ++Owner) {
      int64_t Bytes = Origins[View][0].Bytes - Origins[Owner][0].Bytes;
      if (llvm::equal(Origins[View], Origins[Owner],
                      [&](const Origin &A, const Origin &B) {
                        return A.Owner == B.Owner && A.Bytes - B.Bytes == Bytes;
                      })) {
        noteAlias(L, Routes[View], Routes[Owner], Bytes);
        break;
      }
    }
}

} // namespace accc::frontend::lowering
