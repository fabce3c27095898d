//===- Memory.h - The addresses and contents of objects ---------*- C++ -*-===//

#ifndef ACCC_FRONTEND_LOWER_CORE_MEMORY_H
#define ACCC_FRONTEND_LOWER_CORE_MEMORY_H

#include "Frontend/Lower/Core/Layout.h"
#include "Frontend/Lower/Core/Obstacles.h"

namespace accc::frontend::lowering {

/// Whether the bytes between and after the members of a struct count.
enum class Padding { Skip, Include };

class Memory {
public:
  Memory(clang::ASTContext &Context, Emitter &Out, ObstacleReporter &Obstacles)
      : Context(Context), Out(Out), Obstacles(Obstacles) {}

  // Memory.cpp: sizes and addresses.
  /// \p Size is the expression in the brackets of a variable-length array.
  void setLength(const clang::Expr *Size, ExprRef Length) {
    Lengths[Size] = std::move(Length);
  }
  bool hasLength(const clang::Expr *Size) const {
    return Lengths.contains(Size);
  }
  ExprRef lengthOf(const clang::ArrayType *Array) const;
  ExprRef sizeOf(clang::QualType Ty);
  ExprRef advance(const ExprRef &Pointer, const ExprRef &Count,
                  clang::QualType Element);
  Place allocate(clang::QualType Ty, std::string Name);
  ExprRef addressOf(const Place &P);
  Place field(const Place &Record, const clang::FieldDecl *Field);
  /// The same, but for a reference member the pointer that stands for it.
  Place storageOf(const Place &Record, const clang::FieldDecl *Field);
  /// Follows the cast \p Path from an object to its base, or back.
  Place baseOf(Place Object, const clang::CastExpr *Path);
  /// \p Base is a direct base that is not virtual.
  static Place basePart(const Place &Object, clang::QualType Base);

  // Access.cpp: scalars and complex numbers.
  /// Refuses an object that no device can access.
  bool checkAccess(const Place &P);
  Value read(const Place &P);
  void write(const Place &P, const Value &V);
  /// A load of a part of \p Whole, which gives it its name.
  ExprRef loadAt(ir::Type Ty, ExprRef Address, const Place &Whole);

  // Aggregates.cpp: structs and arrays.
  using LeafVisitor = llvm::function_ref<void(const ExprRef &, ir::Type)>;
  /// Visits the offset and type of each scalar in an object.
  void forEachLeaf(clang::QualType Ty, const ExprRef &Offset, LeafVisitor Visit,
                   Padding Gaps = Padding::Skip);
  /// Goes through all dimensions. What is no array is its own element.
  void forEachElement(const Place &Array,
                      llvm::function_ref<void(const Place &)> Visit,
                      bool Backward = false);
  void copy(const Place &To, const Place &From, Padding Gaps = Padding::Skip);
  void zero(const Place &Object);

private:
  ExprRef readPacked(const Place &P);
  void writePacked(const Place &P, const ExprRef &New);
  int64_t forEachLeafOf(const clang::RecordDecl *Record, const ExprRef &Offset,
                        LeafVisitor Visit, Padding Gaps);
  void forEachWord(const clang::RecordDecl *Record, const ExprRef &Offset,
                   int64_t From, int64_t To, LeafVisitor Visit);
  void nullMemberPointers(const Place &Object);

  clang::ASTContext &Context;
  Emitter &Out;
  ObstacleReporter &Obstacles;
  llvm::DenseMap<const clang::Expr *, ExprRef> Lengths;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_CORE_MEMORY_H
