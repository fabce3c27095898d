//===- Description.cpp - A directive as data for the runtime --------------===//

#include "Rewrite/Description.h"

#include "Frontend/Grammar.h"
#include "Rewrite/Lengths.h"
#include "Rewrite/Ranges.h"
#include "Rewrite/Shape.h"

#include "clang/AST/ExprCXX.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {
namespace {

StringRef actionOf(ClauseKind Kind) { return meaningOf(Kind).Action; }

std::string joinFlags(const Lines &Flags) {
  return Flags.empty() ? "0" : join(Flags, " | ");
}

QualType elementOf(QualType Ty) {
  if (const ArrayType *Array = Ty->getAsArrayTypeUnsafe())
    return Array->getElementType();
  if (const auto *Class = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
          Ty->getAsCXXRecordDecl());
      Class && Class->isInStdNamespace())
    return Class->getTemplateArgs()[0].getAsType();
  return Ty->isPointerType() ? Ty->getPointeeType() : Ty;
}

/// The fields of an accc_clause.
struct Item {
  std::string Base;
  std::string Bytes = "-1";
  std::string Pointer = "0";
  Lines Flags = {};
  Lines Ranges = {};
};

class Describer {
public:
  Describer(const Unit &U, Instances Sites, RangeRule Rule)
      : U(U), Sites(Sites), D(Sites[0]->What.Pragma), Rule(Rule) {}

  Lines run(Lines Flags) {
    for (auto [ClauseIndex, C] : enumerate(D.Clauses))
      for (auto [SectionIndex, S] : enumerate(C.Sections))
        addItem(C, S, agree(ClauseIndex, SectionIndex));
    std::string Clauses = "0, 0";
    if (!Items.empty()) {
      Code.push_back("const accc_clause accc_clauses[] = {");
      append_range(Code, Items);
      Code.push_back("};");
      Clauses = utostr(Items.size()) + ", accc_clauses";
    }
    std::string Waits = addWaits();
    append_range(Flags, flags());
    const FunctionDecl *Function = Sites[0]->Function;
    Code.push_back(formatv("const accc_directive accc_here = {{__FILE__, {0}, "
                           "{1}, accc_version(), {2}, {3}, {4}, {5}};",
                           quote(Function ? Function->getNameAsString() : ""),
                           locate(U, D.Where).Line, joinFlags(Flags), queue(),
                           Clauses, Waits));
    return std::move(Code);
  }

private:
  /// What holds of an item in every instantiation.
  struct Common {
    Shape Kind;
    std::string DeclaredLength;
    bool IsConstant = true;
  };

  Common agree(size_t ClauseIndex, size_t SectionIndex) const {
    const Section &First = D.Clauses[ClauseIndex].Sections[SectionIndex];
    Common All{shapeOf(First), First.declaredLength()};
    for (const Site *Instance : Sites) {
      const Section &S =
          Instance->What.Pragma.Clauses[ClauseIndex].Sections[SectionIndex];
      if (S.declaredLength() != All.DeclaredLength)
        All.DeclaredLength.clear();
      All.IsConstant &= isDeclaredConstant(S, U.Context);
      // The overloads that serve containers serve any mix of shapes.
      if (Shape Kind = shapeOf(S);
          Kind != All.Kind && All.Kind != Shape::Diffuse)
        All.Kind = Kind == Shape::Diffuse ? Kind : Shape::Container;
    }
    return All;
  }

  bool hasDataClause(const Section &Wanted) const {
    return any_of(D.Clauses, [&](const Clause &C) {
      return !actionOf(C.Kind).empty() &&
             any_of(C.Sections, [&](const Section &S) {
               return S.Base.Text == Wanted.Base.Text;
             });
    });
  }

  void addItem(const Clause &C, const Section &S, const Common &All) {
    StringRef Action = actionOf(C.Kind);
    if (C.Kind == ClauseKind::Reduction &&
        (!S.Ranges.empty() || All.Kind == Shape::Array) && !hasDataClause(S))
      Action = actionOf(ClauseKind::Copy);
    if (Action.empty() || All.Kind == Shape::Diffuse)
      return;
    std::optional<Section> Lengths;
    if (All.Kind == Shape::Object && Sites.size() == 1 &&
        has(C.Kind, clause::TakesCounts) && C.Kind != ClauseKind::Present)
      Lengths = asLengths(S);
    Item Fields = Lengths ? locateEither(C, S, *Lengths)
                  : All.Kind == Shape::Pointer
                      ? locatePointer(C, S, All.DeclaredLength)
                      : locateItem(C, S, All.Kind);
    for (auto [Word, Flag, Without] :
         {std::tuple("alwaysin", "ACCC_ALWAYS_IN", ClauseKind::CopyOut),
          {"alwaysout", "ACCC_ALWAYS_OUT", ClauseKind::CopyIn}})
      if (C.Kind != Without &&
          (is_contained(C.Words, Word) || is_contained(C.Words, "always")))
        Fields.Flags.push_back(Flag);
    if (is_contained(C.Words, "capture"))
      Fields.Flags.push_back("ACCC_CAPTURE");
    if (All.IsConstant)
      Fields.Flags.push_back("ACCC_CONSTANT");
    else if (is_contained(C.Words, "zero"))
      Fields.Flags.push_back("ACCC_ZERO");
    std::string Ranges = "0";
    if (!Fields.Ranges.empty()) {
      Ranges = "accc_ranges_" + utostr(Items.size());
      Code.push_back("const accc_range " + Ranges + "[] = {" +
                     join(Fields.Ranges, ", ") + "};");
      if (D.InclusiveRanges && !Lengths)
        Fields.Flags.push_back("ACCC_INCLUSIVE");
      else if (!Lengths && D.Kind == DirectiveKind::Update &&
               Rule == RangeRule::ByDirective)
        Fields.Flags.push_back("ACCC_AS_MAPPED");
    }
    Items.push_back(formatv("{{{0}, {1}, {2}, {3}, {4}, {5}, {6}, {7}},",
                            quote(S.Base.Text), Action, joinFlags(Fields.Flags),
                            Fields.Base, Fields.Bytes, Fields.Pointer,
                            Fields.Ranges.size(), Ranges));
  }

  static Item locateItem(const Clause &C, const Section &S, Shape Kind) {
    std::string Name = parenthesize(S.Base.Text);
    if (Kind == Shape::Container) {
      Item Fields{"accc_first(" + Name + ")", "accc_bytes(" + Name + ")"};
      Fields.Ranges = ranges(S, Fields.Bytes);
      if (S.Ranges.empty())
        Fields.Flags.push_back("(" + Fields.Bytes +
                               " < 0 ? (unsigned)ACCC_UNBOUNDED : 0U)");
      return Fields;
    }
    // Old code writes `present(p[n])` for all of p.
    if (Kind == Shape::Object && C.Kind == ClauseKind::Present &&
        isa<ArraySubscriptExpr>(S.Base.Value) &&
        StringRef(S.Base.Text).ends_with("]") &&
        !S.Base.Value->getType()->isRecordType())
      return {S.Base.Text.substr(0, lastSubscriptIn(S.Base.Text)),
              "-1",
              "0",
              {"ACCC_UNBOUNDED"}};
    Item Fields = wholeObject(Name);
    Fields.Ranges = ranges(S, Fields.Bytes);
    // An array at the end of a struct may be longer than its type says.
    if (!S.Ranges.empty() && isa<MemberExpr>(S.Base.Value))
      Fields.Bytes = "-1";
    return Fields;
  }

  Item locateEither(const Clause &C, const Section &Element,
                    const Section &Lengths) const {
    Shape Kind = shapeOf(Lengths);
    Item Fields = Kind == Shape::Pointer ? locatePointer(C, Lengths, "")
                                         : locateItem(C, Lengths, Shape::Array);
    Fields.Flags.push_back(
        showsLengths(Sites[0]->What, Element, Lengths, U.Context)
            ? "ACCC_INCLUSIVE"
            : "ACCC_MAY_BE_INDEX");
    return Fields;
  }

  static Item wholeObject(const std::string &Name) {
    return {"ACCC_ADDRESS(" + Name + ")", "(accc_int)sizeof " + Name};
  }

  Item locatePointer(const Clause &C, Section S,
                     StringRef DeclaredLength) const {
    std::string Name = parenthesize(S.Base.Text);
    const Expr &Base = *S.Base.Value;
    const auto *Reference = dyn_cast<DeclRefExpr>(&Base);
    const auto *Variable =
        Reference ? dyn_cast<VarDecl>(Reference->getDecl()) : nullptr;
    bool IsLocal = Variable && Variable->hasLocalStorage();
    bool IsBare = S.Ranges.empty();
    if (IsBare && isa<CXXThisExpr>(Base))
      return wholeObject("*this");
    if (IsBare && Variable && !IsLocal && D.Kind == DirectiveKind::Declare &&
        C.Kind != ClauseKind::DevicePtr && C.Kind != ClauseKind::Present) {
      Item Itself = wholeObject(Name);
      Itself.Flags.push_back("ACCC_POINTER_VARIABLE");
      return Itself;
    }

    Item Fields{"(const volatile void *)" + Name};
    bool Attaches =
        C.Kind == ClauseKind::Attach || C.Kind == ClauseKind::Detach;
    if (Base.isLValue() && Base.getType()->isPointerType() &&
        (Attaches || !IsLocal))
      Fields.Pointer = "(const volatile void *)&" + Name;
    bool IsOpen = IsBare || S.Ranges[0].Second.Text.empty();
    bool MovesData =
        !Attaches && !is_contained({ClauseKind::Present, ClauseKind::NoCreate,
                                    ClauseKind::DevicePtr},
                                   C.Kind);
    if (IsOpen && (DeclaredLength.empty() || !MovesData)) {
      Fields.Flags.push_back("ACCC_UNBOUNDED");
      return Fields;
    }
    if (IsBare)
      S.Ranges.emplace_back();
    Fields.Ranges =
        ranges(S, parenthesize(DeclaredLength) + " * sizeof *" + Name);
    return Fields;
  }

  /// \p Bytes is the size of what the first range applies to.
  static Lines ranges(const Section &S, std::string Bytes) {
    Lines Ranges;
    std::string Element = parenthesize(S.Base.Text);
    QualType Ty = S.Base.Value->getType();
    for (const Range &R : S.Ranges) {
      Element += "[0]";
      Ty = elementOf(Ty);
      std::string Stride =
          Ty->isVoidType() ? "1" : "(accc_int)sizeof " + Element;
      bool IsOpen = R.Second.Text.empty();
      bool HoldsPointers = Ty->isPointerType() && &R != &S.Ranges.back();
      Ranges.push_back(formatv("{{{0}, {1}, {2}, {3}, {4}}", firstOf(R),
                               lengthOf(R, false, Bytes + " / " + Stride),
                               Stride, int(IsOpen), int(HoldsPointers)));
      Bytes = Stride;
    }
    return Ranges;
  }

  /// Returns the last three fields of the directive.
  std::string addWaits() {
    Lines Queues;
    std::string Device = "0";
    for (const Clause &C : D.Clauses) {
      if (C.Kind != ClauseKind::Wait)
        continue;
      for (const Operand &Arg : C.Args)
        (Arg.Label == "devnum" ? Device : Queues.emplace_back()) =
            "(int)" + parenthesize(Arg.Text);
    }
    if (Queues.empty())
      return "0, 0, " + Device;
    Code.push_back("const int accc_waits[] = {" + join(Queues, ", ") + "};");
    return utostr(Queues.size()) + ", accc_waits, " + Device;
  }

  std::string queue() const {
    const Clause *Async = D.find(ClauseKind::Async);
    if (!Async)
      return "ACCC_ASYNC_SYNC";
    return Async->Args.empty() ? "ACCC_ASYNC_NOVAL"
                               : "(int)" + parenthesize(Async->Args[0].Text);
  }

  Lines flags() const {
    Lines Flags;
    if (D.Kind == DirectiveKind::Kernels)
      Flags.push_back("ACCC_KERNELS");
    if (D.Kind == DirectiveKind::Serial)
      Flags.push_back("ACCC_SERIAL");
    if (D.Implied)
      Flags.push_back("ACCC_IMPLIED");
    for (const Clause &C : D.Clauses)
      addFlags(C, Flags);
    return Flags;
  }

  void addFlags(const Clause &C, Lines &Flags) const {
    size_t Devices = count_if(
        C.Args, [](const Operand &Arg) { return Arg.Label == "devnum"; });
    if (StringRef Flag = meaningOf(C.Kind).Flag; !Flag.empty())
      Flags.push_back(Flag.str());
    if (C.Kind == ClauseKind::Default && C.Words[0] == "present")
      Flags.push_back("ACCC_DEFAULT_PRESENT");
    if (C.Kind == ClauseKind::Wait && C.Args.size() == Devices)
      Flags.push_back("ACCC_WAIT_ALL");
    if (Devices > 0)
      Flags.push_back("ACCC_WAIT_DEVICE");
    if (C.Kind == ClauseKind::If && D.isCompute())
      Flags.push_back("(" + parenthesize(C.Args[0].Text) +
                      " ? 0U : (unsigned)ACCC_DISABLED)");
    if (C.Kind == ClauseKind::Self)
      Flags.push_back(C.Args.empty() ? "ACCC_DISABLED"
                                     : "(" + parenthesize(C.Args[0].Text) +
                                           " ? (unsigned)ACCC_DISABLED : 0U)");
  }

  const Unit &U;
  Instances Sites;
  const Directive &D;
  RangeRule Rule;
  Lines Code, Items;
};

} // namespace

Lines describe(const Unit &U, Instances Sites, RangeRule Ranges, Lines Flags) {
  return Describer(U, Sites, Ranges).run(std::move(Flags));
}

} // namespace accc::rewrite
