//===- Shadows.cpp - Variables that hide the user's -----------------------===//

#include "Rewrite/Shadows.h"

#include "Rewrite/Ranges.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {
namespace {

bool isPlainName(StringRef Text) {
  return parenthesize(Text) == Text && Text != "this";
}

/// Whether \p Name is a reference, through which a plain value may change.
bool isViewOfVariable(const Expr &Name) {
  const auto *View =
      dyn_cast_or_null<VarDecl>(Name.getReferencedDeclOfCallee());
  return View && View->getType()->isReferenceType() && !View->isConstexpr() &&
         !Name.getType()->isArrayType() &&
         Name.getType().isTriviallyCopyableType(View->getASTContext());
}

/// Returns false if the name has its shadow already.
bool claim(Shadows &Code, const std::string &Name) {
  if (is_contained(Code.Names, Name))
    return false;
  Code.Names.push_back(Name);
  return true;
}

/// In a lambda, a capture may be const though its `__typeof__` is not.
void addOuterAddress(Shadows &Code, const std::string &Name) {
  Code.Outer.push_back(formatv(
      "const __typeof__({0}) *accc_outer_{0} = ACCC_ADDRESS({0});", Name));
}

void addObjectCopy(Shadows &Code, const std::string &Name) {
  addOuterAddress(Code, Name);
  Code.Inner.push_back(formatv("ACCC_SHADOW({0}) = *accc_outer_{0};", Name));
}

/// For a name that is an object or a reference in some instantiations.
void addCopyIfScalar(Shadows &Code, const std::string &Name) {
  Code.Outer.push_back(formatv("auto &accc_outer_{0} = {0};", Name));
  Code.Inner.push_back(
      formatv("ACCC_UNUSED typename accc_copy_if_scalar<decltype({0}), "
              "decltype(accc_outer_{0})>::type {0} = accc_outer_{0};",
              Name));
}

void addPrivateRange(Shadows &Code, const Section &S, bool First,
                     bool Inclusive) {
  const std::string &Name = S.Base.Text;
  std::string Begin = firstOf(S.Ranges[0]);
  std::string Bytes = formatv("({0}) * (accc_int)sizeof *{1}",
                              lengthOf(S.Ranges[0], Inclusive, "0"), Name);
  Code.Outer.push_back(formatv("ACCC_ON_EXIT(accc_free_private) void "
                               "*accc_copy_{0} = accc_private({1}, {2});",
                               Name, First ? Name + " + " + Begin : "0",
                               Bytes));
  Code.Outer.push_back(formatv("__typeof__({0}) accc_outer_{0} = "
                               "(__typeof__(&*{0}))accc_copy_{0} - {1};",
                               Name, Begin));
  Code.Inner.push_back(formatv("ACCC_SHADOW({0}) = accc_outer_{0};", Name));
}

/// How the directive can name the global of \p Copy. Empty if it cannot.
std::string spellGlobal(const Site &S, const ImplicitCopy &Copy) {
  const VarDecl *Global = Copy.Variable;
  const ASTContext &Context = Global->getASTContext();
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Text;
  raw_string_ostream Out(Text);
  if (isa<VarTemplateSpecializationDecl>(Global) &&
      S.Function->isTemplateInstantiation())
    return "";
  if (Context.getLangOpts().CPlusPlus && Global->isFileVarDecl())
    Global->getNameForDiagnostic(Out << "::", Policy, /*Qualified=*/true);
  else if (Global->isStaticLocal() ||
           none_of(S.Function->decls(), [&](const Decl *D) {
             const auto *Local = dyn_cast<VarDecl>(D);
             return Local && !Local->hasExternalStorage() &&
                    Local->getDeclName() == Global->getDeclName();
           }))
    Out << Global->getName();
  return Text;
}

/// Gives the global of \p Copy a copy under another name, which all its
/// mentions take.
void addRenamedCopy(Shadows &Code, const Unit &U, Editor &Source, const Site &S,
                    const ImplicitCopy &Copy) {
  std::string Original = spellGlobal(S, Copy);
  if (Original.empty() || (Copy.IsInLambda && S.Function->isConstexpr() &&
                           !isLambdaCallOperator(S.Function)))
    return;
  std::string Name =
      formatv("accc_{0}_{1}", Copy.Variable->getName(), Code.Outer.size());
  Code.Outer.push_back(formatv("ACCC_UNUSED {0}__typeof__({1}) {2}; {2} = {1};",
                               Copy.IsInLambda ? "static __thread " : "",
                               Original, Name));
  for (const DeclRefExpr *Mention : Copy.Mentions) {
    std::optional<size_t> First =
        U.Log.find(Mention->getBeginLoc(), S.What.Pragma.Entry);
    std::optional<size_t> Last =
        First ? U.Log.find(Mention->getEndLoc(), *First) : std::nullopt;
    for (size_t Entry = First.value_or(0); Last && Entry <= *Last; ++Entry)
      Source.replace(Entry, Entry == *First ? " " + Name : "");
  }
}

} // namespace

static void addShadow(Shadows &Code, const Section &S, bool First,
                      bool Inclusive) {
  const std::string &Name = S.Base.Text;
  QualType Ty = S.Base.Value->getType();
  const Type *Element = Ty->getBaseElementTypeUnsafe();
  bool IsRange = Ty->isPointerType() && !S.Ranges.empty();
  bool IsConstant = IsRange ? !First && Ty->getPointeeType().isConstQualified()
                            : Ty.getCanonicalType().isConstQualified() &&
                                  !(First && isViewOfVariable(*S.Base.Value));
  if (!isPlainName(Name) || !S.Base.Value->isLValue() || IsConstant ||
      Ty->isIncompleteType() || !claim(Code, Name))
    return;
  // A table of rows is of no use without its pointers.
  if (IsRange)
    return addPrivateRange(Code, S, First || S.Ranges.size() > 1, Inclusive);
  // An object is copied even for `private`: it may have no other constructor.
  if (!First && (Ty->isArrayType() || !Element->getAsCXXRecordDecl()))
    return Code.Inner.push_back(formatv("ACCC_SHADOW({0});", Name));
  if (!Ty->isArrayType())
    return addObjectCopy(Code, Name);
  addOuterAddress(Code, Name);
  Code.Inner.push_back(formatv("ACCC_SHADOW({0});", Name));
  const CXXRecordDecl *Class = Element->getAsCXXRecordDecl();
  Code.Setup.push_back(formatv(
      Class && !Class->isTriviallyCopyable() && Ty->isConstantArrayType()
          ? "accc_assign({0}, *accc_outer_{0});"
          : "__builtin_memcpy({0}, accc_outer_{0}, sizeof {0});",
      Name));
}

static bool namesInLambda(const Stmt *S, const Decl *Variable, bool InLambda) {
  if (const auto *Name = dyn_cast_or_null<DeclRefExpr>(S))
    return InLambda && declaresSameEntity(Name->getDecl(), Variable);
  return S && any_of(S->children(), [&](const Stmt *Child) {
           return namesInLambda(Child, Variable,
                                InLambda || isa<LambdaExpr>(S));
         });
}

void addPrivate(Shadows &Code, const Construct &C, const Section &S,
                bool First) {
  size_t Count = Code.Inner.size();
  addShadow(Code, S, First, C.Pragma.InclusiveRanges);
  const auto *Global =
      dyn_cast_or_null<VarDecl>(S.Base.Value->getReferencedDeclOfCallee());
  if (Code.Inner.size() == Count || !Global || !Global->hasGlobalStorage() ||
      !Global->getType().isTriviallyCopyableType(Global->getASTContext()) ||
      !namesInLambda(C.Governed, Global, false))
    return;
  // The lambda need not capture a copy that is static too.
  std::string &Declaration = Code.Inner.back();
  if (StringRef Value = StringRef(Declaration).split(" = ").second;
      !Value.empty())
    Code.Setup.push_back(S.Base.Text + " = " + Value.str());
  Declaration = formatv("static __thread ACCC_SHADOW({0});", S.Base.Text);
}

void addImplicitCopies(Shadows &Code, const Unit &U, Editor &Source,
                       Instances Sites) {
  struct Tally {
    size_t Instances = 0;
    bool MayChange = false, CanBeHidden = true;
  };
  std::map<std::string, Tally> ByName;
  for (const Site *Instance : Sites)
    for (const ImplicitCopy &Copy : callOnSite(U, *Instance, implicitCopies)) {
      if (!Copy.CanBeHidden && Copy.Variable->hasGlobalStorage()) {
        if (Instance == Sites[0])
          addRenamedCopy(Code, U, Source, *Instance, Copy);
        continue;
      }
      Tally &All = ByName[Copy.Variable->getNameAsString()];
      ++All.Instances;
      All.MayChange |= Copy.MayChange;
      All.CanBeHidden &= Copy.CanBeHidden;
    }
  for (const auto &[Name, All] : ByName) {
    bool IsInAll = All.Instances == Sites.size();
    if (All.CanBeHidden && (IsInAll || All.MayChange) && claim(Code, Name))
      IsInAll ? addObjectCopy(Code, Name) : addCopyIfScalar(Code, Name);
  }
}

void addDeviceAddress(Shadows &Code, const Section &S) {
  std::string Name = parenthesize(S.Base.Text);
  QualType Ty = S.Base.Value->getType();
  if ((!Ty->isPointerType() && !Ty->isArrayType()) || !claim(Code, Name))
    return;
  // In another instantiation, the name may be a pointer's.
  std::string Bytes =
      Ty->isArrayType() && !Ty->isIncompleteArrayType()
          ? formatv(
                "(accc_int)&{0} == (accc_int){0} ? (accc_int)sizeof {0} : -1",
                Name)
                .str()
          : "-1";
  Code.Outer.push_back(
      formatv("ACCC_SCOPE(accc_lent_{0}); if (accc_enabled) "
              "accc_lend(&accc_lent_{0}, &accc_here, {1}, {2}, {3});",
              Code.Names.size(), quote(S.Base.Text), Name, Bytes));
  std::string Address = formatv(
      "accc_enabled ? accc_use_device(&accc_here, {0}, {1}) : (void *){1}",
      quote(S.Base.Text), Name);
  if (!isPlainName(Name)) {
    std::string Swap = "accc_swap_" + utostr(Code.Names.size());
    Code.Outer.push_back(
        formatv("ACCC_ON_EXIT(accc_swap_back) accc_swap {0} = {{&{1}, {1}};",
                Swap, Name));
    Code.Setup.push_back(
        formatv("accc_set_pointer(&{0}, {1});", Name, Address));
    return;
  }
  std::string Pointer =
      formatv("__typeof__({0}{1})", Ty->isArrayType() ? "&*" : "", Name);
  Code.Outer.push_back(
      formatv("{0} accc_device_{1} = ({0})({2});", Pointer, Name, Address));
  Code.Inner.push_back(formatv(
      "ACCC_UNUSED __typeof__(accc_device_{0}) {0} = accc_device_{0};", Name));
}

} // namespace accc::rewrite
