//===- StandardLibrary.cpp - What inlining C++'s library does not show ----===//

#include "Frontend/Lower/Lowering.h"
#include "IR/Intrinsics.h"

namespace accc::frontend::lowering {

bool isStandard(const NamedDecl *D, ArrayRef<StringRef> Names) {
  return D->getIdentifier() && D->isInStdNamespace() &&
         llvm::is_contained(Names, D->getName());
}

static bool isMethodOfStandard(const FunctionDecl *Function, StringRef Class) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  return Method && isStandard(Method->getParent(), Class);
}

bool yieldsWholeElement(const CXXMethodDecl *Method) {
  const CXXRecordDecl *Class = Method->getParent();
  if (const auto *Iterator = dyn_cast<ClassTemplateSpecializationDecl>(Class);
      Iterator && Iterator->getName() == "__normal_iterator")
    Class = Iterator->getTemplateArgs()[1].getAsType()->getAsCXXRecordDecl();
  return Class && isStandard(Class, {"vector", "array"}) &&
         llvm::is_contained({"operator[]", "operator*", "at", "front", "back"},
                            Method->getNameAsString());
}

/// The elements of a vector<bool> share words, so each change is made atomic.
bool Lowering::changesSharedWord() const {
  return isMethodOfStandard(Current->Function, "_Bit_reference");
}

/// std::copy calls memmove, but forbids the overlap that needs a backward copy.
bool Lowering::copiesForward() const {
  return isMethodOfStandard(Current->Function, "__copy_move");
}

/// An algorithm wraps its predicate in an adaptor. If \p Member is where that
/// keeps a function pointer, finds the function among the algorithm's
/// arguments.
const FunctionDecl *Lowering::adaptedFunction(const ValueDecl *Member) const {
  const auto *Home =
      dyn_cast<NamespaceDecl>(Member->getDeclContext()->getParent());
  if (!Home || Home->getName() != "__ops" ||
      !Member->getType()->isFunctionPointerType())
    return nullptr;
  for (const Frame *Call = Current; Call->InLibrary; Call = Call->Caller)
    for (const Value &Arg : Call->Arguments)
      if (Arg.At.Function &&
          Context.hasSameFunctionTypeIgnoringExceptionSpec(
              Arg.At.Function->getType(), Member->getType()->getPointeeType()))
        return Arg.At.Function;
  return nullptr;
}

static bool picksObject(const Expr *E) {
  const auto *Pair = dyn_cast<BinaryOperator>(E);
  return isa<ConditionalOperator>(E) || (Pair && Pair->isCommaOp()) ||
         scalarAlgorithmOf(E) != ScalarAlgorithm::None;
}

Value Lowering::scalarAlgorithm(const CallExpr *E) {
  ScalarAlgorithm Kind = scalarAlgorithmOf(E);
  if (Kind == ScalarAlgorithm::Swap) {
    std::vector<Value> Sides = arguments({E->getArgs(), 2});
    Value First = stable(read(Sides[0].At));
    write(Sides[0].At, read(Sides[1].At));
    write(Sides[1].At, First);
    return {};
  }
  // The arguments are references, so each is read after all have run. One that
  // picks among objects is read as it runs, and so goes last.
  ArrayRef<const Expr *> Operands = operandsOf(E);
  std::vector<Value> Args(Operands.size());
  std::vector<std::pair<size_t, size_t>> Marks;
  for (bool Last : {false, true})
    for (auto [Index, Arg] : llvm::enumerate(Operands)) {
      const Expr *Bare = Arg->IgnoreParenNoopCasts(Context);
      if ((Arg->isGLValue() && picksObject(Bare)) != Last)
        continue;
      bool IsRead =
          Last || Arg->isPRValue() || isa<MaterializeTemporaryExpr>(Bare);
      Args[Index] = IsRead ? valueOf(Arg) : emit(Arg);
      Marks.emplace_back(Index, Out.mark());
    }
  for (auto [Index, Mark] : llvm::reverse(Marks))
    Args[Index] = keep(Args[Index], Mark);
  ExprRef Result;
  for (auto [Index, Arg] : llvm::enumerate(Args)) {
    ExprRef Next = Arg.Real ? Arg.Real : read(Arg.At).Real;
    bool Lowers = Kind == ScalarAlgorithm::Min ||
                  (Kind == ScalarAlgorithm::Clamp && Index == 2);
    Result = Result
                 ? ir::binary(Lowers ? ir::Op::Min : ir::Op::Max, Result, Next)
                 : Next;
  }
  return {Result};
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

/// Tells Normalize the size of a container whose elements are about to be used.
void Lowering::noteExtent(const CXXMethodDecl *Method, const Place &Container) {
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
    return loadAt(typeOf(Member.second->getType()),
                  Container.Address + Member.first, Container);
  };
  ExprRef Begin = Read(*First), End = Read(*Last);
  if (End->Ty != ir::Type::Ptr)
    End = advance(Begin, End + Row->Spare,
                  First->second->getType()->getPointeeType());
  Out.add(
      ir::Effect{ir::Intrinsic::Extent, {Begin, End, ir::boolean(!Row->Owns)}});
}

} // namespace accc::frontend::lowering
