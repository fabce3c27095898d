//===- Patterns.cpp - Recognizing an instantiation ------------------------===//

#include "Rewrite/Patterns.h"

#include "Frontend/AST.h"
#include "Frontend/Nameable.h"
#include "Rewrite/Editor.h"
#include "Rewrite/TemplateKey.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/Basic/SourceManager.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {
namespace {

Pattern anything() { return {Pattern::Any, "accc_any"}; }

constexpr StringRef AnyTemplate = "accc_with_arguments";

SmallVector<TemplateArgument>
argumentsOf(const ClassTemplateSpecializationDecl &Instance) {
  SmallVector<TemplateArgument> Arguments;
  for (const TemplateArgument &Argument : Instance.getTemplateArgs().asArray())
    append_range(Arguments, Argument.getKind() == TemplateArgument::Pack
                                ? Argument.pack_elements()
                                : ArrayRef(Argument));
  return Arguments;
}

bool isType(const TemplateArgument &Argument) {
  return Argument.getKind() == TemplateArgument::Type;
}

/// Whether the type of a constant parameter follows from a type parameter. A
/// partial specialization cannot fix the one and leave the other.
bool hasDependentConstant(const TemplateDecl &Template) {
  return any_of(*Template.getTemplateParameters(), [](const NamedDecl *Each) {
    const auto *Constant = dyn_cast<NonTypeTemplateParmDecl>(Each);
    return Constant && Constant->getType()->isDependentType() &&
           !Constant->getType()->getContainedAutoType();
  });
}

std::optional<std::string> spellConstant(const TemplateArgument &Argument,
                                         const ASTContext &Context) {
  if (Argument.getKind() == TemplateArgument::Template) {
    const TemplateDecl *Template = Argument.getAsTemplate().getAsTemplateDecl();
    return Template ? frontend::spellTemplate(*Template) : std::nullopt;
  }
  if (Argument.getKind() != TemplateArgument::Integral ||
      !frontend::isNameable(Argument.getIntegralType()))
    return std::nullopt;
  APSInt Value = Argument.getAsIntegral();
  return formatv("({0})({1} long long){2}ULL",
                 frontend::spellType(Argument.getIntegralType(), Context),
                 Value.isSigned() ? "signed" : "unsigned",
                 Value.extOrTrunc(64).getZExtValue());
}

/// Whether it belongs to the compiler's own library, whose headers may not work
/// from another place.
bool isStandard(const Decl &D) {
  const NamespaceDecl *Outermost = nullptr;
  for (const DeclContext *Scope = D.getDeclContext(); Scope;
       Scope = Scope->getParent())
    if (const auto *Space = dyn_cast<NamespaceDecl>(Scope))
      Outermost = Space;
  return frontend::isInLibrary(&D) && Outermost &&
         (Outermost->isStdNamespace() || Outermost->getName().starts_with("_"));
}

/// A mark follows a class's definition, and names the class.
bool canMark(const CXXRecordDecl &Class) {
  return Class.isLambda() ||
         (Class.getIdentifier() && Class.isThisDeclarationADefinition() &&
          !isa<ClassTemplateSpecializationDecl>(Class) && !Class.isOutOfLine());
}

} // namespace

std::string Pattern::text() const {
  if (Kind != Compound && Kind != Instance)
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
  bool MayShareTemplate = (Kind == Instance && Other.Head == AnyTemplate) ||
                          (Other.Kind == Instance && Head == AnyTemplate);
  if (!MayShareTemplate && Kind != Other.Kind)
    return !needsLocal() && !Other.needsLocal();
  if (!MayShareTemplate &&
      (Kind == Local ? Place != Other.Place : Head != Other.Head))
    return false;
  return std::ranges::equal(Parts, Other.Parts,
                            std::mem_fn(&Pattern::overlaps));
}

Pattern Patterns::of(const DeclContext *Scope) {
  return ofAll(keyOf(Scope).Arguments);
}

Pattern Patterns::ofAll(ArrayRef<TemplateArgument> Arguments) {
  Pattern All{Pattern::Compound, AnyTemplate.str()};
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
  if (frontend::isNameable(Ty))
    return {Pattern::Exact, frontend::spellType(Ty, U.Context)};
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
  if (std::optional<Pattern> Found = ofInstance(Ty))
    return *Found;
  const CXXRecordDecl *Class = Ty->getAsCXXRecordDecl();
  return Class ? ofLocal(*Class) : anything();
}

std::optional<Pattern> Patterns::ofInstance(QualType Ty) {
  const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
      Ty->getAsCXXRecordDecl());
  if (!Class)
    return std::nullopt;
  SmallVector<TemplateArgument> Arguments = argumentsOf(*Class);
  const TemplateDecl &Template = *Class->getSpecializedTemplate();
  std::optional<std::string> Name = frontend::spellTemplate(Template);
  if (!Name || hasDependentConstant(Template))
    return all_of(Arguments, isType) ? ofAll(Arguments) : anything();
  Pattern Result{Pattern::Instance, ""};
  Lines Written;
  for (const TemplateArgument &Argument : Arguments) {
    if (isType(Argument)) {
      Written.push_back("accc_T" + utostr(Result.Parts.size()));
      Result.Parts.push_back(of(Argument));
    } else if (auto Constant = spellConstant(Argument, U.Context)) {
      Written.push_back(*Constant);
    } else {
      return anything();
    }
  }
  std::pair Entry(*Name + "< " + join(Written, ", ") + ">",
                  Result.Parts.size());
  size_t Index = find(Templates, Entry) - Templates.begin();
  if (Index == Templates.size())
    Templates.push_back(Entry);
  Result.Head = "accc_template_" + utostr(Index);
  return Result;
}

Lines Patterns::matchTemplates() const {
  if (Templates.empty())
    return {};
  Lines Code = {"namespace {"};
  for (auto [Index, Each] : enumerate(Templates)) {
    Lines Types;
    for (size_t Type = 0; Type < Each.second; ++Type)
      Types.push_back("accc_T" + utostr(Type));
    Code.push_back(
        formatv("template <class...> struct accc_template_{0}; "
                "template <{1}{2}class... accc_Ps> "
                "struct accc_match< {3}, accc_template_{0}<accc_Ps...>> "
                ": accc_match_all<accc_key<{4}>, accc_key<accc_Ps...>> {{};",
                Index, Types.empty() ? "" : "class " + join(Types, ", class "),
                Types.empty() ? "" : ", ", Each.first, join(Types, ", ")));
  }
  Code.push_back("}");
  return Code;
}

Pattern Patterns::ofLocal(const CXXRecordDecl &Class) {
  if (const auto *Known = Locals.find(&Class); Known != Locals.end())
    return Known->second;
  std::optional<size_t> Place = U.Log.find(Class.getLocation());
  // A mark makes the host source copy the header. One with directives is
  // copied anyway.
  const SourceManager &SM = U.Context.getSourceManager();
  auto IsBeside = [&](const frontend::Directive &D) {
    return SM.getFileID(SM.getExpansionLoc(D.Where)) ==
           SM.getFileID(SM.getExpansionLoc(Class.getLocation()));
  };
  if (!canMark(Class) || !Place ||
      (isStandard(Class) && none_of(U.Pragmas.directives(), IsBeside)))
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
