//===- Eigen.cpp - Eigen's kernels for the host's caches ------------------===//
//
// Eigen is inlined like any other code. But its decompositions reach a few
// kernels that ask for the size of the cache, pack their operands and hold
// assembly. They have the meaning of BLAS's routines, and get plain loops.
//
//===----------------------------------------------------------------------===//

#include "Frontend/Lower/Library/Eigen.h"

#include "Frontend/Lower/Expressions.h"

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringMap.h"

namespace accc::frontend::lowering {

// The values of Eigen's public enumerations.
constexpr int64_t RowMajor = 1, Lower = 1, UnitDiag = 4, OnTheRight = 2;

static bool isInternal(const Decl *D) {
  const auto *Inner = dyn_cast<NamespaceDecl>(
      D->getDeclContext()->getEnclosingNamespaceContext());
  const auto *Outer =
      Inner ? dyn_cast<NamespaceDecl>(Inner->getParent()) : nullptr;
  return Outer && Inner->getName() == "internal" && Outer->getName() == "Eigen";
}

namespace {

struct Matrix {
  QualType Element;
  /// A Ptr, and the I64 counts of elements from a row or a column to the next.
  ExprRef Data, Down, Across;

  Matrix transposedIf(bool Condition) const {
    return Condition ? Matrix{Element, Data, Across, Down} : *this;
  }
};

/// The call of a kernel, which is the function `run` of a class template.
struct Kernel {
  Lowering &L;
  const ClassTemplateSpecializationDecl &Class;

  bool has(unsigned Options, unsigned Parameters) const {
    return Class.getTemplateArgs().size() == Options &&
           L.frame().Function->getNumParams() == Parameters;
  }
  int64_t option(unsigned Index) const {
    return Class.getTemplateArgs()[Index].getAsIntegral().getExtValue();
  }
  /// Null unless these template arguments are all `float`, or all `double`.
  QualType realType(std::initializer_list<unsigned> Indices) const {
    QualType Ty = Class.getTemplateArgs()[*Indices.begin()].getAsType();
    bool AreSame = llvm::all_of(Indices, [&](unsigned Index) {
      return Class.getTemplateArgs()[Index].getAsType() == Ty;
    });
    return AreSame && Ty->isRealFloatingType() && scalarTypeOf(L.Context, Ty)
               ? Ty
               : QualType();
  }
  ExprRef argument(unsigned Index) const {
    return L.Out.stable(L.Mem.read(L.frame().parameter(Index)).Real);
  }
  ExprRef count(unsigned Index) const {
    return ir::cast(ir::Type::I64, argument(Index));
  }

  Place at(const Matrix &M, const ExprRef &Row, const ExprRef &Column) const {
    return {M.Element,
            L.Mem.advance(M.Data, Row * M.Down + Column * M.Across, M.Element)};
  }
  ExprRef read(const Matrix &M, const ExprRef &Row,
               const ExprRef &Column) const {
    return L.Mem.read(at(M, Row, Column)).Real;
  }

  /// The sum of \p Term over [0, \p Count).
  ExprRef sum(QualType Ty, const ExprRef &Count,
              llvm::function_ref<ExprRef(const ExprRef &)> Term) const {
    const ir::Var *Sum = L.Out.declare("sum", typeOf(L.Context, Ty));
    L.Out.assign(Sum, ir::constant(Sum->Ty, 0));
    L.Out.repeat(Count, [&](const ExprRef &K) {
      L.Out.assign(Sum, ir::use(Sum) + Term(K));
    });
    return ir::use(Sum);
  }

  /// Replaces a column of \p B by the x for which `T x` is that column. With
  /// \p KeepsZeros, a zero stays one even over a zero.
  void substitute(const Matrix &T, bool IsLower, bool IsUnit, const Matrix &B,
                  const ExprRef &Column, bool KeepsZeros) const {
    ExprRef Size = count(0);
    auto Nth = [&](const ExprRef &K) { return IsLower ? K : Size - 1 - K; };
    L.Out.repeat(Size, [&](const ExprRef &Done) {
      ExprRef Row = Nth(Done);
      ExprRef Known = sum(T.Element, Done, [&](const ExprRef &K) {
        return read(T, Row, Nth(K)) * read(B, Nth(K), Column);
      });
      ExprRef X = L.Out.stable(read(B, Row, Column) - Known);
      L.Mem.write(at(B, Row, Column),
                  {ir::select(IsUnit       ? ir::boolean(false)
                              : KeepsZeros ? truthOf(X)
                                           : ir::boolean(true),
                              X / read(T, Row, Row), X)});
    });
  }

  /// `C += Factor * A * B`
  void addProduct(const Matrix &C, const ExprRef &Factor, const Matrix &A,
                  const Matrix &B, const ExprRef &Rows, const ExprRef &Columns,
                  const ExprRef &Depth) const {
    L.Out.repeat(Columns, [&](const ExprRef &Column) {
      L.Out.repeat(Rows, [&](const ExprRef &Row) {
        ExprRef Dot = sum(C.Element, Depth, [&](const ExprRef &K) {
          return read(A, Row, K) * read(B, K, Column);
        });
        L.Mem.write(at(C, Row, Column), {read(C, Row, Column) + Factor * Dot});
      });
    });
  }

  /// The matrix that a pointer, and the stride that follows it, give.
  Matrix strided(QualType Ty, unsigned Pointer, bool IsRowMajor) const {
    return Matrix{Ty, argument(Pointer), ir::i64(1), count(Pointer + 1)}
        .transposedIf(IsRowMajor);
  }

  /// The same, where an increment comes between the two.
  Matrix stepped(QualType Ty, unsigned Pointer) const {
    return {Ty, argument(Pointer), count(Pointer + 1), count(Pointer + 2)};
  }

  /// The matrix of a const_blas_data_mapper, which holds a pointer and a
  /// stride.
  std::optional<Matrix> mapped(QualType Ty, unsigned Index) const {
    Place Mapper = L.frame().parameter(Index);
    const auto *Of = dyn_cast_or_null<ClassTemplateSpecializationDecl>(
        Mapper.Ty->getAsCXXRecordDecl());
    if (!Of || Of->getName() != "const_blas_data_mapper" ||
        bytesOf(L.Context, Mapper.Ty) != 16)
      return std::nullopt;
    return Matrix{Ty, L.Mem.loadAt(ir::Type::Ptr, Mapper.Address, Mapper),
                  ir::i64(1),
                  L.Mem.loadAt(ir::Type::I64, Mapper.Address + 8, Mapper)}
        .transposedIf(Of->getTemplateArgs()[2].getAsIntegral() == RowMajor);
  }
};

} // namespace

/// <Scalar, Index, Side, Mode, Conjugate, Order of T, Order of B, Increment>
/// (size, other size, T, stride, B, increment, stride, blocking)
static bool solveForMatrix(const Kernel &K) {
  if (!K.has(8, 8) || K.realType({0}).isNull() || K.option(6) == RowMajor)
    return false;
  bool Flips = K.option(2) == OnTheRight;
  QualType Ty = K.realType({0});
  Matrix T = K.strided(Ty, 2, K.option(5) == RowMajor).transposedIf(Flips);
  Matrix B = K.stepped(Ty, 4).transposedIf(Flips);
  K.L.Out.repeat(K.count(1), [&](const ExprRef &Column) {
    K.substitute(T, bool(K.option(3) & Lower) != Flips, K.option(3) & UnitDiag,
                 B, Column, /*KeepsZeros=*/false);
  });
  return true;
}

/// <Scalar, Scalar, Index, Side, Mode, Conjugate, Order>(size, T, stride, b)
static bool solveForVector(const Kernel &K) {
  if (!K.has(7, 4) || K.realType({0, 1}).isNull() || K.option(3) == OnTheRight)
    return false;
  QualType Ty = K.realType({0});
  K.substitute(K.strided(Ty, 1, K.option(6) == RowMajor), K.option(4) & Lower,
               K.option(4) & UnitDiag,
               {Ty, K.argument(3), ir::i64(1), ir::i64(0)}, ir::i64(0),
               /*KeepsZeros=*/true);
  return true;
}

/// <Index, Scalar, Order, Conjugate, Scalar, Order, Conjugate, Order,
/// Increment> (rows, columns, depth, A, stride, B, stride, C, increment,
/// stride, factor,
///  blocking, threads)
static bool multiplyMatrices(const Kernel &K) {
  if (!K.has(9, 13) || K.realType({1, 4}).isNull() || K.option(7) == RowMajor)
    return false;
  QualType Ty = K.realType({1});
  K.addProduct(K.stepped(Ty, 7), K.argument(10),
               K.strided(Ty, 3, K.option(2) == RowMajor),
               K.strided(Ty, 5, K.option(5) == RowMajor), K.count(0),
               K.count(1), K.count(2));
  return true;
}

/// <Index, Scalar, Mapper, Order, Conjugate, Scalar, Mapper, Conjugate,
/// Version> (rows, columns, A, b, c, increment, factor)
static bool multiplyVector(const Kernel &K) {
  if (!K.has(9, 7) || K.realType({1, 5}).isNull())
    return false;
  QualType Ty = K.realType({1});
  std::optional<Matrix> A = K.mapped(Ty, 2), B = K.mapped(Ty, 3);
  if (A && B)
    K.addProduct({Ty, K.argument(4), K.count(5), ir::i64(0)}, K.argument(6), *A,
                 *B, K.count(0), ir::i64(1), K.count(1));
  return A && B;
}

/// Cholesky's blocked form begins by leaving small matrices to the plain one.
static bool factorUnblocked(Lowering &L) {
  return anyPart(L.frame().Function->getBody(), [&](const Stmt *S) {
    const auto *Return = dyn_cast<ReturnStmt>(S);
    const auto *Call =
        Return ? dyn_cast_or_null<CallExpr>(Return->getRetValue()) : nullptr;
    if (!Call || !Call->getDirectCallee() ||
        Call->getDirectCallee()->getNameAsString() != "unblocked")
      return false;
    L.statement(Return);
    return true;
  });
}

/// Under Clang, pmin and pmax of floating packets are assembly.
static bool extremeLanes(Lowering &L, ir::Op Kind) {
  const Frame &Call = L.frame();
  QualType Ty = Call.Function->getReturnType();
  if (!isVector(Ty) || !anyPart(Call.Function->getBody(),
                                [](const Stmt *S) { return isa<AsmStmt>(S); }))
    return false;
  for (unsigned Each = 0; Each < Ty->castAs<VectorType>()->getNumElements();
       ++Each) {
    auto Read = [&](unsigned Index) {
      return L.Mem.read(lane(L, Call.parameter(Index), ir::i64(Each))).Real;
    };
    L.Mem.write(lane(L, {Ty, Call.ReturnSlot}, ir::i64(Each)),
                {ir::binary(Kind, Read(0), Read(1))});
  }
  return true;
}

/// This function has a vector on the heap for callers that give it no room for
/// its work. Eigen's own give it some.
static bool hasSpareVector(const Frame *Call) {
  while (isa<CXXDestructorDecl>(Call->Function) && Call->Caller)
    Call = Call->Caller;
  return isInternal(Call->Function) && Call->Function->getNameAsString() ==
                                           "householder_qr_inplace_unblocked";
}

bool modelEigenBody(Lowering &L) {
  static const llvm::StringMap<bool (*)(const Kernel &)> Kernels = {
      {"triangular_solve_matrix", solveForMatrix},
      {"triangular_solve_vector", solveForVector},
      {"general_matrix_matrix_product", multiplyMatrices},
      {"general_matrix_vector_product", multiplyVector}};
  const FunctionDecl *Function = L.frame().Function;
  if (!isInternal(Function))
    return false;
  std::string Name = Function->getNameAsString();
  if (Name == "pmin" || Name == "pmax")
    return extremeLanes(L, Name == "pmin" ? ir::Op::Min : ir::Op::Max);
  if (Name == "conditional_aligned_delete_auto")
    return hasSpareVector(L.frame().Caller);
  const auto *Class =
      dyn_cast<ClassTemplateSpecializationDecl>(Function->getDeclContext());
  if (!Class)
    return false;
  // It would free what only the slow path allocates.
  if (Name == "~aligned_stack_memory_handler")
    return true;
  if (Class->getName() == "llt_inplace" && Name == "blocked")
    return factorUnblocked(L);
  auto *Model = Name == "run" ? Kernels.lookup(Class->getName()) : nullptr;
  return Model && Model({L, *Class});
}

bool isEigensSlowPath(Lowering &L, const CallExpr *E,
                      const FunctionDecl *Callee) {
  StringRef Name = Callee->getName();
  if (Name == "apply_block_householder_on_the_left")
    return isInternal(Callee);
  if (Name == "resize")
    return hasSpareVector(&L.frame());
  if (!Name.ends_with("alloca") && Name != "aligned_malloc")
    return false;
  const SourceManager &Sources = L.Context.getSourceManager();
  SmallString<64> Buffer;
  return Lexer::getSpelling(Sources.getExpansionLoc(E->getBeginLoc()), Buffer,
                            Sources, L.Context.getLangOpts()) ==
         "ei_declare_aligned_stack_constructed_variable";
}

} // namespace accc::frontend::lowering
