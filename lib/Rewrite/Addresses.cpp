//===- Addresses.cpp - The addresses of functions and tables --------------===//

#include "Rewrite/Addresses.h"

#include "Frontend/Targets.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {

std::string addressOfData(StringRef Symbol) {
  if (Symbol.empty() ||
      !all_of(Symbol, [](char C) { return isAlnum(C) || C == '_'; }))
    return "";
  return (DataPrefix + Symbol + "()").str();
}

std::string defineGiver(StringRef Name) {
  for (auto [Prefix, Kind] : {std::pair(frontend::VTablePrefix, "VTABLE"),
                              {frontend::FunctionPrefix, "FUNCTION"},
                              {DataPrefix, "DATA"}})
    if (StringRef Symbol = Name; Symbol.consume_front(Prefix))
      return formatv("ACCC_GIVE_{0}({1}, {2})", Kind, Name, quote(Symbol));
  return "";
}

void AddressGivers::add(ArrayRef<ir::Capture> Captures) {
  for (const ir::Capture &C : Captures) {
    StringRef Name = StringRef(C.Text).split('(').first, Rest = Name;
    size_t Index = 0;
    if (C.Kind != ir::Capture::Value || !Defined.insert(Name.str()).second)
      continue;
    if (std::string Giver = defineGiver(Name); !Giver.empty())
      Definitions.push_back(Giver);
    else if (Rest.consume_front(frontend::ClosurePrefix) &&
             to_integer(Rest, Index))
      addClosure(Name, Index);
  }
}

/// Whether the host source might take another instantiation's lambda for it.
bool AddressGivers::hasLookalike(const CXXRecordDecl *Closure) {
  Patterns Trial(U);
  auto PatternOf = [&](const CXXRecordDecl *Class) {
    return Trial.of(QualType(U.Context.getCanonicalTagType(Class)));
  };
  return any_of(U.Functions, [&](const FunctionDecl *Function) {
    const auto *Other = dyn_cast<CXXRecordDecl>(Function->getDeclContext());
    return Other && Other != Closure &&
           Other->getLocation() == Closure->getLocation() &&
           PatternOf(Other).overlaps(PatternOf(Closure));
  });
}

void AddressGivers::addClosure(StringRef Name, size_t Index) {
  Definitions.push_back(formatv("static inline accc_int {0}() {{ return "
                                "accc_closure_address({1}); }",
                                Name, Index));
  const FunctionDecl *Function =
      frontend::Targets::of(U.Context).functions()[Index];
  const CXXRecordDecl *Closure = frontend::closureBehind(Function);
  if (hasLookalike(Closure))
    return;
  Pattern Made = Known.of(QualType(U.Context.getCanonicalTagType(Closure)));
  if (Made.Kind != Pattern::Local)
    return;
  std::string Address = formatv(
      "accc_plain_lambda<accc_Place == {0}, accc_T>::address()", Made.Place);
  if (const auto *Handler = frontend::handlerOf(Function))
    Address = formatv(
        "accc_held_lambda<accc_fits<accc_Place == {0}, ::std::function<{1}>, "
        "accc_T>::value, ::std::_Function_handler<{1}, accc_T>>::{2}()",
        Made.Place, Known.of(Handler->getTemplateArgs()[0].getAsType()).text(),
        Function->getName());
  Cases.push_back(
      formatv("case {0}: return accc_match<accc_T, {1}>::holds() ? {2} : 0;",
              Index, Made.text(), Address));
}

Lines AddressGivers::askClosures() const {
  Lines Code = {"namespace {", "template <class accc_T, long accc_Place>",
                "accc_int accc_address_in(int accc_wanted) {",
                "switch (accc_wanted) {"};
  append_range(Code, Cases);
  append_values(Code, "}", "return 0;", "}", "}");
  return Code;
}

} // namespace accc::rewrite
