//===- Patterns.cpp - Recognizing an instantiation ------------------------===//

#include "Rewrite/Patterns.h"

#include "Frontend/AST.h"
#include "Frontend/Nameable.h"
#include "Rewrite/Editor.h"
#include "Rewrite/TemplateKey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/QualTypeNames.h"

#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {
namespace {

Pattern anything() { return {Pattern::Any, "accc_any"}; }

/// The arguments of \p Ty, if it is an instance of a template of types only.
std::optional<SmallVector<TemplateArgument>> typeArguments(QualType Ty) {
  const auto *Instance = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  if (!Instance)
    return std::nullopt;
  SmallVector<TemplateArgument> Arguments;
  for (const TemplateArgument &Argument : Instance->getTemplateArgs().asArray())
    append_range(Arguments, Argument.getKind() == TemplateArgument::Pack
                                ? Argument.pack_elements()
                                : ArrayRef(Argument));
  for (const TemplateArgument &Argument : Arguments)
    if (Argument.getKind() != TemplateArgument::Type)
      return std::nullopt;
  return Arguments;
}

/// A mark follows a class's definition, and names the class.
bool canMark(const CXXRecordDecl &Class) {
  return Class.isLambda() ||
         (Class.getIdentifier() && Class.isThisDeclarationADefinition() &&
          !isa<ClassTemplateSpecializationDecl>(Class) && !Class.isOutOfLine());
}

} // namespace

std::string Pattern::text() const {
  if (Kind != Compound)
    return Head;
  return Head + "<" +
         join(map_range(Parts, std::mem_fn(&Pattern::text)), ", ") + ">";
}

bool Pattern::needsLocal() const {
  return Kind == Local || any_of(Parts, std::mem_fn(&Pattern::needsLocal));
}

bool Pattern::overlaps(const Pattern &Other) const {
  if (Kind == Any || Other.Kind == Any)
    return true;
  if (Kind != Other.Kind)
    return !needsLocal() && !Other.needsLocal();
  if (Kind == Local ? Place != Other.Place : Head != Other.Head)
    return false;
  return std::ranges::equal(Parts, Other.Parts,
                            std::mem_fn(&Pattern::overlaps));
}

Pattern Patterns::of(const DeclContext *Scope) {
  return ofAll(keyOf(Scope).Arguments);
}

Pattern Patterns::ofAll(ArrayRef<TemplateArgument> Arguments) {
  Pattern All{Pattern::Compound, "accc_with_arguments"};
  for (const TemplateArgument &Argument : Arguments)
    All.Parts.push_back(of(Argument));
  return All;
}

Pattern Patterns::of(const TemplateArgument &Argument) {
  if (Argument.getKind() == TemplateArgument::Pack)
    return ofAll(Argument.pack_elements());
  if (Argument.getKind() == TemplateArgument::Type)
    return of(Argument.getAsType().getCanonicalType());
  return {Pattern::Exact,
          formatv("accc_value<(long long){0}ULL>",
                  Argument.getAsIntegral().extOrTrunc(64).getZExtValue())};
}

Pattern Patterns::of(QualType Ty) {
  if (frontend::isNameable(Ty)) {
    PrintingPolicy Policy = U.Context.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    return {Pattern::Exact,
            TypeName::getFullyQualifiedName(Ty, U.Context, Policy,
                                            /*WithGlobalNsPrefix=*/true)};
  }
  auto Wrap = [&](const char *Head, QualType Inner) {
    return Pattern{Pattern::Compound, Head, {of(Inner)}};
  };
  if (Ty.isVolatileQualified() || Ty.isRestrictQualified())
    return anything();
  if (Ty.isConstQualified())
    return Wrap("accc_const", Ty.getUnqualifiedType());
  if (Ty->isPointerType())
    return Wrap("accc_pointer", Ty->getPointeeType());
  if (Ty->isReferenceType())
    return Wrap(Ty->isLValueReferenceType() ? "accc_lvalue" : "accc_rvalue",
                Ty->getPointeeType());
  if (auto Arguments = typeArguments(Ty))
    return ofAll(*Arguments);
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class ? ofLocal(*Class) : anything();
}

Pattern Patterns::ofLocal(const CXXRecordDecl &Class) {
  if (const auto *Known = Locals.find(&Class); Known != Locals.end())
    return Known->second;
  std::optional<size_t> Place = U.Log.find(Class.getLocation());
  // A mark would make the host source copy a library's header. One with
  // directives is copied anyway.
  const SourceManager &SM = U.Context.getSourceManager();
  auto IsBeside = [&](const frontend::Directive &D) {
    return SM.getFileID(SM.getExpansionLoc(D.Where)) ==
           SM.getFileID(SM.getExpansionLoc(Class.getLocation()));
  };
  if (!canMark(Class) || !Place ||
      (frontend::isInLibrary(&Class) &&
       none_of(U.Pragmas.directives(), IsBeside)))
    return anything();
  Pattern Origin = of(Class.getDeclContext());
  std::string Head = formatv("accc_made_at<{0}, {1}>", *Place, Locals.size());
  return Locals.insert({&Class, {Pattern::Local, Head, {Origin}, *Place}})
      .first->second;
}

void Patterns::mark(Editor &Source, const CXXRecordDecl &Class,
                    size_t Place) const {
  std::string Origin =
      utostr(Place) + ", " + keyOf(Class.getDeclContext()).Text;
  if (Class.isLambda()) {
    // The inner parentheses tell Clang that the dead arm is meant.
    Source.insertBefore(Place, " ((false) ? ::accc_mark<" + Origin + ">() : ");
    Source.insertAfter(
        *U.Log.find(Class.getLambdaCallOperator()->getEndLoc(), Place), ")");
    return;
  }
  size_t End = *U.Log.find(Class.getDefinition()->getEndLoc(), Place);
  while (U.Log.Tokens[End].isNot(tok::semi))
    ++End;
  Source.insertAfter(
      End, formatv(" static_assert(::accc_mark_class<{2}, {0} {1}>(), \"\");",
                   Class.getKindName(), Class.getName(), Origin)
               .str());
}

Lines Patterns::markLocals(Editor &Source) const {
  if (Locals.empty())
    return {};
  Lines Code = {
      "namespace {",
      "template <class accc_Key> bool accc_is_instance(int accc_instance) {",
      "switch (accc_instance) {"};
  std::set<size_t> Marked;
  for (auto [Index, Local] : enumerate(Locals)) {
    const auto &[Class, Origin] = Local;
    if (Marked.insert(Origin.Place).second)
      mark(Source, *Class, Origin.Place);
    Code.push_back(
        formatv("case {0}: return accc_match<accc_Key, {1}>::holds();", Index,
                Origin.Parts[0].text()));
  }
  append_values(Code, "}", "return false;", "}", "}");
  return Code;
}

DenseSet<const frontend::Site *> findLookalikes(const frontend::Unit &U) {
  Patterns Known(U);
  std::map<size_t, std::vector<const frontend::Site *>> Instances;
  for (const frontend::Site &S : U.Sites)
    if (S.What.Pragma.isCompute())
      Instances[S.What.Pragma.Entry].push_back(&S);
  DenseSet<const frontend::Site *> Lookalikes;
  for (const auto &Sites : make_second_range(Instances)) {
    if (Sites.size() == 1)
      continue;
    auto Keys = map_to_vector<1>(
        Sites, [&](const frontend::Site *S) { return Known.of(S->Function); });
    for (size_t A = 0; A < Sites.size(); ++A)
      for (size_t B = 0; B < A; ++B)
        if (Keys[A].overlaps(Keys[B]))
          Lookalikes.insert_range(std::array{Sites[A], Sites[B]});
  }
  return Lookalikes;
}

bool looksLikeAny(const frontend::Unit &U, const FunctionDecl *Function,
                  ArrayRef<const FunctionDecl *> Others) {
  Patterns Known(U);
  return any_of(Others, [&](const FunctionDecl *Other) {
    return Known.of(Function).overlaps(Known.of(Other));
  });
}

} // namespace accc::rewrite
