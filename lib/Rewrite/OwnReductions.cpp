//===- OwnReductions.cpp - A construct's reduction on the host ------------===//
//
// For `reduction(+:s)`:
//
//   now = &s; before = <a copy of *now>; *now = 0;
//   for (once = 1; once; once = 0, *now = *before + *now) {
//
//===----------------------------------------------------------------------===//

#include "Rewrite/OwnReductions.h"

#include "Frontend/Lower/Variables/OwnReductions.h"
#include "Rewrite/Ranges.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;
using accc::ir::ReductionOp;

namespace accc::rewrite {
namespace {

/// In each, `{0}` is the number as it is now, and `{1}` as it was before.
struct Formulas {
  ReductionOp Operator;
  const char *Identity;
  const char *Combined;
};

constexpr Formulas AllFormulas[] = {
    {ReductionOp::Add, "0", "{1} + {0}"},
    {ReductionOp::Mul, "1", "{1} * {0}"},
    {ReductionOp::Min, "ACCC_GREATEST({0})", "{0} < {1} ? {0} : {1}"},
    {ReductionOp::Max, "ACCC_LEAST({0})", "{1} < {0} ? {0} : {1}"},
    {ReductionOp::BitAnd, "-1", "{1} & {0}"},
    {ReductionOp::BitOr, "0", "{1} | {0}"},
    {ReductionOp::BitXor, "0", "{1} ^ {0}"},
    {ReductionOp::And, "1", "{1} && {0}"},
    {ReductionOp::Or, "0", "{1} || {0}"}};

struct Writer {
  const ASTContext &Context;
  std::string Now, Before;
  const char *Formula = nullptr;

  /// Applies Formula to each number of the \p Count objects of \p Ty at \p
  /// Path.
  std::string each(QualType Ty, StringRef Path, StringRef Count) const {
    std::string Index = "accc_index_" + utostr(Path.size());
    return formatv("for (accc_int {0} = 0; {0} < {1}; ++{0}) {{ {2} } ", Index,
                   Count, one(Ty, (Path + "[" + Index + "]").str()));
  }

  std::string one(QualType Ty, const std::string &Path) const {
    std::string Own = Now + Path;
    if (const ArrayType *Array = Context.getAsArrayType(Ty))
      return each(Array->getElementType(), Path,
                  formatv("(accc_int)(sizeof {0} / sizeof {0}[0])", Own).str());
    const RecordDecl *Record = Ty->getAsRecordDecl();
    if (!Record)
      return formatv("{0} = (__typeof__({0}))({1});", Own,
                     formatv(false, Formula, Own, Before + Path));
    std::string Code;
    for (const FieldDecl *Member : Record->fields())
      Code += one(Member->getType(), Path + "." + Member->getNameAsString());
    return Code;
  }
};

struct Reducer {
  Lines Start;
  std::string End;

  bool operator==(const Reducer &) const = default;
};

Reducer reducerOf(const ASTContext &Context, const Directive &D,
                  ReductionOp Operator, const Section &Item, size_t Number) {
  Writer Text{Context, "accc_now_" + utostr(Number),
              "accc_before_" + utostr(Number)};
  std::string Name = parenthesize(Item.Base.Text);
  std::string Address = "&" + Name, Count = "accc_count_" + utostr(Number);
  std::string Length = "1";
  QualType Ty = Item.Base.Value->getType();
  if (!Item.Ranges.empty()) {
    Address = Name + " + " + firstOf(Item.Ranges[0]);
    Length = lengthOf(Item.Ranges[0], D.InclusiveRanges,
                      "sizeof " + Name + " / sizeof *" + Name);
    Ty = Ty->isPointerType() ? Ty->getPointeeType()
                             : Context.getAsArrayType(Ty)->getElementType();
  }
  const Formulas *Row = find_if(
      AllFormulas, [&](auto &Each) { return Each.Operator == Operator; });
  Reducer Code;
  Code.Start = {formatv("const accc_int {0} = {1};", Count, Length),
                formatv("__typeof__({0}) {1} = {0};", Address, Text.Now),
                formatv("ACCC_ON_EXIT(accc_free_private) void *{0}_bytes = "
                        "accc_private({1}, {2} * (accc_int)sizeof *{1});",
                        Text.Before, Text.Now, Count),
                formatv("__typeof__({1}) {0} = (__typeof__({1})){0}_bytes;",
                        Text.Before, Text.Now)};
  Text.Formula = Row->Identity;
  Code.Start.push_back(Text.each(Ty, "", Count));
  Text.Formula = Row->Combined;
  Code.End = Text.each(Ty, "", Count);
  return Code;
}

} // namespace

Lines openOwnReductions(const Unit &U, Instances Sites) {
  Lines Code;
  std::string End;
  for (auto [ClauseIndex, C] : enumerate(Sites[0]->What.Pragma.Clauses))
    for (size_t Index = 0; C.Operator && Index < C.Sections.size(); ++Index) {
      std::vector<Reducer> Needed;
      for (const Site *S : Sites) {
        const Clause &Own = S->What.Pragma.Clauses[ClauseIndex];
        if (callOnSite(U, *S, [&](const LoweringSite &Site) {
              return lowering::startsAtIdentity(Site, Own, Own.Sections[Index]);
            }))
          Needed.push_back(reducerOf(U.Context, S->What.Pragma, *C.Operator,
                                     Own.Sections[Index], Code.size()));
      }
      // One text has to serve all instantiations.
      if (Needed.size() != Sites.size() || !all_equal(Needed))
        continue;
      append_range(Code, Needed[0].Start);
      End += Needed[0].End;
    }
  if (!Code.empty())
    Code.push_back("for (int accc_once = 1; accc_once; accc_once = "
                   "__extension__({ " +
                   End + "0; })) {");
  return Code;
}

} // namespace accc::rewrite
