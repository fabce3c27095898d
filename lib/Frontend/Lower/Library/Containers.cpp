//===- Containers.cpp - What inlining a container does not show -----------===//

#include "Frontend/Lower/Library/Models.h"

#include "Frontend/Lower/Aliases.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

bool yieldsWholeElement(const CXXMethodDecl *Method) {
  const CXXRecordDecl *Class = Method->getParent();
  if (const auto *Iterator = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Iterator && Iterator->getName() == "__normal_iterator")
    Class = Iterator->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return Class && isStandard(Class, {"vector", "array"}) &&
         llvm::is_contained({"operator[]", "operator*", "at", "front", "back"},
                            Method->getNameAsString());
}

bool changesSharedWord(Lowering &L) {
  return isMethodOfStandard(L.frame().Function, "_Bit_reference");
}

/// The member called \p Name at any depth in \p Class, with its offset.
static std::optional<std::pair<int64_t, const FieldDecl *>>
findMember(const CXXRecordDecl *Class, StringRef Name) {
  if (!Class)
    return std::nullopt;
  for (const FieldDecl *Field : Class->fields()) {
    if (Field->getName() == Name)
      return {{offsetOf(Field), Field}};
    if (auto Inner = findMember(Field->getType()->getAsCXXRecordDecl(), Name))
      return {{offsetOf(Field) + Inner->first, Inner->second}};
  }
  for (const CXXBaseSpecifier &Base : Class->bases()) {
    const CXXRecordDecl *Parent = Base.getType()->getAsCXXRecordDecl();
    if (auto Inner = findMember(Parent, Name))
      if (std::optional<int64_t> Offset = offsetOfBase(Class, Parent))
        return {{*Offset + Inner->first, Inner->second}};
  }
  return std::nullopt;
}

namespace {

/// Where a container keeps its bounds. Members are used rather than data() and
/// size(), which the program may never have instantiated.
struct Extent {
  StringRef Container, Begin;
  /// A pointer, or a count of elements.
  StringRef End;
  /// Elements that may be read past the end.
  int64_t Spare;
  /// A view's pointer may rightly be used beyond the view.
  bool Owns;
};

} // namespace

static constexpr Extent Extents[] = {
    {"vector", "_M_start", "_M_finish", 0, true},
    {"valarray", "_M_data", "_M_size", 0, true},
    {"basic_string", "_M_p", "_M_string_length", 1, true},
    {"basic_string_view", "_M_str", "_M_len", 0, false},
    {"span", "_M_ptr", "_M_extent_value", 0, false}};

ExprRef firstElementOf(Lowering &L, const Place &Object) {
  const CXXRecordDecl *Class = Object.Ty->getAsCXXRecordDecl();
  if (Object.Ty->isPointerType())
    return L.Mem.read(Object).Real;
  if (!Class || isStandard(Class, {"array"}))
    return Object.Address;
  auto PointerAt = [&](int64_t Offset) {
    return L.Mem.loadAt(ir::Type::Ptr, Object.Address + Offset, Object);
  };
  for (const Extent &Row : Extents)
    if (auto First = findMember(Class, Row.Begin);
        First && isStandard(Class, {Row.Container}))
      return PointerAt(First->first);
  return bytesOf(L.Context, Object.Ty) == ir::sizeOf(ir::Type::Ptr)
             ? PointerAt(0)
             : nullptr;
}

void noteExtent(Lowering &L, const CXXMethodDecl *Method,
                const Place &Container) {
  const CXXRecordDecl *Class = Method->getParent();
  const Extent *Row = llvm::find_if(Extents, [&](const Extent &Each) {
    return isStandard(Class, {Each.Container});
  });
  if (Row == std::end(Extents))
    return;
  std::string Name = Method->getNameAsString();
  if (!llvm::is_contained({"operator[]", "at", "begin", "cbegin"}, Name) &&
      !(Row->Owns && Name == "data"))
    return;
  auto First = findMember(Class, Row->Begin),
       Last = findMember(Class, Row->End);
  if (!First || !Last || !First->second->getType()->isPointerType())
    return;
  auto Read = [&](std::pair<int64_t, const FieldDecl *> Member) {
    return L.Mem.loadAt(typeOf(L.Context, Member.second->getType()),
                        Container.Address + Member.first, Container);
  };
  ExprRef Begin = Read(*First), End = Read(*Last);
  if (End->Ty != ir::Type::Ptr)
    End = L.Mem.advance(Begin, End + Row->Spare,
                        First->second->getType()->getPointeeType());
  L.Out.add(
      ir::Effect{ir::Intrinsic::Extent, {Begin, End, ir::boolean(!Row->Owns)}});
}

} // namespace accc::frontend::lowering
