//===- Lowering.h - The state of lowering one construct ---------*- C++ -*-===//
//
// Lowering walks the AST like a code generator. An expression yields pure IR
// expressions and emits its side effects as statements. The members are grouped
// by the file that defines them.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_FRONTEND_LOWER_LOWERING_H
#define ACCC_FRONTEND_LOWER_LOWERING_H

#include "Frontend/Lower/ErrorPaths.h"
#include "Frontend/Lower/Layout.h"
#include "Frontend/Lower/Surroundings.h"
#include "Frontend/Lower/Traces.h"
#include "Frontend/Lower/Value.h"

#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

#include <map>

namespace accc::frontend::lowering {

using namespace clang;

/// Past one of these limits, a region stays on the host.
constexpr unsigned MaxInliningDepth = 100;
constexpr unsigned MaxExpressionDepth = 1000;
constexpr size_t MaxStatements = 50000;
constexpr size_t MaxInlinedCalls = 100000;

/// Where a break, continue, return or goto goes.
struct Jump {
  unsigned Label = 0;
  /// The number of objects that stay alive.
  size_t Cleanups = 0;
};

/// An object whose destructor has yet to run.
struct Cleanup {
  Place Object;
  /// Whether it was made at all.
  ExprRef Guard;
  bool IsTemporary;
};

/// The construct itself, or one inlined call.
struct Frame {
  const FunctionDecl *Function;
  const Usage *Uses;
  Frame *Caller = nullptr;
  ir::Location CallSite = {};
  bool InLibrary = false;
  /// In a lambda, the closure.
  Place This = {};
  std::map<const Decl *, Place> Variables = {};
  std::optional<Jump> Break = {}, Continue = {}, Return = {};
  std::map<const LabelDecl *, Jump> Labels = {};
  ArrayRef<Value> Arguments = {};
  ir::Body Stmts = {};
  ExprRef ReturnSlot = nullptr;
  std::optional<Value> Result = {};
  /// Hold the result where there are several returns.
  std::vector<const ir::Var *> ResultVars = {};
  /// The outermost default argument or initializer that is being lowered.
  const Expr *Defaulted = nullptr;
  /// What the operands of a Phrase stand for.
  llvm::SmallDenseMap<const Expr *, Place, 1> Operands{};
};

/// What directives say about a loop that is yet to be lowered.
struct LoopPlan {
  ir::LoopHints Hints;
  bool SharedByGangs = false;
  std::vector<Clause> Reductions;
  /// Private to each iteration, and to the loop as a whole.
  std::vector<Section> Privates;
  std::vector<const ValueDecl *> Counters;
};

/// The pieces of any kind of loop.
struct LoopParts {
  const Stmt *Init = nullptr;
  const Stmt *ConditionVariable = nullptr;
  const Expr *Condition = nullptr;
  const Expr *Increment = nullptr;
  /// The variable of a range-based loop.
  const Stmt *Element = nullptr;
  const Stmt *Body = nullptr;
  bool TestsLast = false;
};

struct Phrase;
struct Sequence;
struct Shape;

/// Whether the bytes between and after the members of a struct count.
enum class Padding { Skip, Include };

/// Whether \p D is one of \p Names in namespace std.
bool isStandard(const NamedDecl *D, ArrayRef<StringRef> Names);

/// Whether \p Method returns an element of a container, whose class is certain.
bool yieldsWholeElement(const CXXMethodDecl *Method);

class Lowering {
public:
  Lowering(const LoweringSite &Site, Usage Given, ir::Region &Region);
  void lowerConstruct();
  void lowerRoutine();
  /// After lowerConstruct.
  Landmarks landmarks() const;

private:
  using LeafVisitor = llvm::function_ref<void(const ExprRef &, ir::Type)>;
  using PairVisitor = llvm::function_ref<void(const Place &, const Place &)>;
  using Producer = llvm::function_ref<Value()>;

  // Lower.cpp
  void listTransfers(const Directive &Pragma);
  ExprRef gangCount();

  // Source.cpp
  ir::Location locate(SourceLocation Where) const;
  bool isInLibrary(SourceLocation Where) const;
  ir::Location userPlaceOf(const Stmt *S) const;
  std::string spell(const Stmt *S) const;
  std::string nameOf(const NamedDecl *D) const;
  void nameAfter(const Expr *E, Place &P) const;

  // Obstacles.cpp
  void refuse(const ir::Message &What, const ir::Message &Remedy,
              const ir::Message &Cause = {});
  void refuseCall(const FunctionDecl *Callee,
                  llvm::function_ref<ir::Message(StringRef Name)> Cause,
                  const ir::Message &Remedy);
  void refuseUndefined(const FunctionDecl *Callee);
  void refuseType(QualType Ty);
  Value refuseExpression(const Expr *E, const ExprRef &Slot);
  Value unknown(QualType Ty, bool IsPlace, const ExprRef &Slot = nullptr);
  Value unknown(const Expr *E, const ExprRef &Slot = nullptr);

  // Expressions.cpp
  /// An aggregate prvalue is built at \p Slot, or else in a new temporary.
  Value emit(const Expr *E, ExprRef Slot = nullptr);
  Value dispatch(const Expr *E, const ExprRef &Slot);
  Value dispatchWrapper(const Expr *E, const ExprRef &Slot);
  /// Reads \p E if it is a glvalue.
  Value valueOf(const Expr *E);
  ExprRef scalar(const Expr *E) { return valueOf(E).Real; }
  ExprRef condition(const Expr *E);
  Place place(const Expr *E) { return emit(E).At; }
  void discard(const Expr *E);
  Value stable(Value V);
  Value keep(Value V, size_t Mark);
  Value choose(ExprRef Condition, Producer Then, Producer Else);
  Value conditional(const AbstractConditionalOperator *E, const ExprRef &Slot);
  Value statementExpression(const StmtExpr *E, const ExprRef &Slot);
  Value defaulted(const Expr *Use, const Expr *E, const ExprRef &Slot);
  ir::Type typeOf(QualType Ty) const;
  bool hasDeviceType(QualType Ty) const;

  // Folding.cpp
  std::optional<Value> fold(const Expr *E);
  Value evaluated(const ConstantExpr *E, const ExprRef &Slot);
  ExprRef constantPart(const APValue &Part, QualType Ty);
  Value sourceLocation(const SourceLocExpr *E);

  // Places.cpp
  Place variable(const ValueDecl *Variable, const Expr *Use);
  std::optional<Place> closureMember(const ValueDecl *Variable);
  Place self();
  Place pointee(const Expr *Pointer);
  Place field(const Place &Record, const FieldDecl *Field);
  Place member(const MemberExpr *E);
  Place element(const ArraySubscriptExpr *E);
  Place baseOf(Place Derived, const CastExpr *Path);
  Place completeObject(QualType Ty, ExprRef Address, std::string Name);
  ExprRef addressOf(const Place &P);

  // Access.cpp
  ExprRef loadAt(ir::Type Ty, ExprRef Address, const Place &Whole);
  bool checkAccess(const Place &P);
  Value read(const Place &P);
  void write(const Place &P, const Value &V);
  ExprRef readPacked(const Place &P);
  void writePacked(const Place &P, const ExprRef &New);

  // Scalars.cpp
  Value unary(const UnaryOperator *E);
  Value step(const UnaryOperator *E);
  Value binary(const BinaryOperator *E, const ExprRef &Slot);
  Value assignment(const BinaryOperator *E, const ExprRef &Slot);
  Value arithmetic(BinaryOperatorKind Kind, const Value &Left, QualType LeftTy,
                   const Value &Right, QualType RightTy);
  ExprRef integerOperation(ir::Op Kind, const ExprRef &A, const ExprRef &B);
  ExprRef negated(const ExprRef &X);
  Value compareThreeWay(const BinaryOperator *E, const ExprRef &Slot);
  ExprRef advance(const ExprRef &Pointer, const ExprRef &Count,
                  QualType Element);

  // Casts.cpp
  Value conversion(const CastExpr *E, const ExprRef &Slot);
  Value convertTo(QualType Ty, const Value &V);
  Value classConversion(const CastExpr *E);
  Value reinterpret(const CastExpr *E, const ExprRef &Slot);

  // Sizes.cpp
  ExprRef sizeOf(QualType Ty);
  void evaluateSizes(QualType Ty);
  void captureSizes(QualType Ty, const std::string &Text);
  Value sizeOfOperand(const UnaryExprOrTypeTraitExpr *E);

  // Aggregates.cpp
  void forEachLeaf(QualType Ty, const ExprRef &Offset, LeafVisitor Visit,
                   Padding Gaps = Padding::Skip);
  int64_t forEachLeafOf(const RecordDecl *Record, const ExprRef &Offset,
                        LeafVisitor Visit, Padding Gaps);
  void forEachWord(const RecordDecl *Record, const ExprRef &Offset,
                   int64_t From, int64_t To, LeafVisitor Visit);
  void forEachIndex(const ExprRef &Count,
                    llvm::function_ref<void(ExprRef)> Visit);
  void forEachElement(const Place &Array,
                      llvm::function_ref<void(const Place &)> Visit,
                      bool Backward = false);
  void copy(const Place &To, const Place &From, Padding Gaps = Padding::Skip);
  void zero(const Place &Object);
  void nullMemberPointers(const Place &Object);
  void initialize(const Place &Object, const Expr *Init);
  Place storageOf(const Place &Record, const FieldDecl *Field);
  void initializeArray(const Place &Array, ArrayRef<Expr *> Inits,
                       const Expr *Filler);
  void initializeRecord(const Place &Record, ArrayRef<Expr *> Inits,
                        const FieldDecl *UnionMember);
  void buildAggregate(const Expr *E, const Place &Object);

  // Vectors.cpp
  std::optional<Value> vectorExpression(const Expr *E, const ExprRef &Slot);
  Value vectorOperator(const BinaryOperator *E, const ExprRef &Slot);
  std::vector<ExprRef> vectorBuiltin(const CallExpr *E);
  std::vector<ExprRef> computeLanes(const Expr *E);
  std::vector<ExprRef> lanesOf(const Expr *E, unsigned Count);
  Place lane(const Place &Vector, const ExprRef &Index);
  void writeLanes(const Place &Vector, ArrayRef<ExprRef> Lanes);

  // Constants.cpp
  Place table(QualType Ty, std::string Name, std::vector<uint8_t> Contents);
  Place stringLiteral(const StringLiteral *E);
  std::optional<Place> constant(const ValueDecl *Variable);

  // Objects.cpp
  Place allocate(QualType Ty, std::string Name);
  Place materialize(const Expr *Init, bool IsTemporary);
  void construct(const CXXConstructExpr *E, const Place &Object);
  void runInitializers(const CXXConstructorDecl *Constructor);
  Place basePart(const Place &Object, QualType Base);
  Value placementNew(const CXXNewExpr *E);
  void destroy(const Place &Object);
  void destroyParts(const CXXRecordDecl *Class);
  void destroyLater(const Place &Object, bool IsTemporary);
  void runCleanups(size_t Kept);
  Value scoped(Producer Emit);
  void scope(Action Emit);
  Value fullExpression(Producer Emit);

  // Calls.cpp
  Value call(const CallExpr *E, const ExprRef &Slot);
  Value methodCall(const CallExpr *E, const CXXMethodDecl *Method,
                   const ExprRef &Slot);
  const CXXMethodDecl *overrider(const CXXMethodDecl *Method, Place &Object);
  const FunctionDecl *functionOf(const Expr *E);
  std::vector<Value> arguments(ArrayRef<const Expr *> Args);

  // Inlining.cpp
  Value invoke(const FunctionDecl *Callee, const Place &Object,
               ArrayRef<Value> Args, const ExprRef &Slot);
  bool hasRoomFor(const FunctionDecl *Callee);
  bool canInline(const FunctionDecl *Callee, size_t ArgumentCount);
  void bindParameter(const ParmVarDecl *Parameter, const Value &Arg);
  void lowerBody();
  void returnInPlace();
  void returnFrom(const ReturnStmt *S);
  Value shareResult(const Value &V);

  // Linkage.cpp
  bool isDefinedElsewhere(const FunctionDecl *Callee) const;
  Value callElsewhere(const FunctionDecl *Callee, const Place &Object,
                      ArrayRef<Value> Args, const ExprRef &Slot);
  void nameGlobals();

  // Builtins.cpp
  std::optional<Value> builtin(const CallExpr *E, const FunctionDecl *Callee);
  std::optional<Value> formula(const CallExpr *E, StringRef Name);
  Value checkedArithmetic(const CallExpr *E, StringRef Name);
  Value print(const CallExpr *E);
  Value splitNumber(const CallExpr *E, StringRef Name);

  // Characters.cpp
  std::optional<Value> characterFunction(const CallExpr *E, StringRef Name);

  // MemoryFunctions.cpp
  Value copyBytes(const CallExpr *E, bool MayOverlap);
  Value setBytes(const CallExpr *E);
  Value searchBytes(const CallExpr *E, StringRef Name);
  ExprRef search(const ExprRef &Limit,
                 llvm::function_ref<ExprRef(ExprRef)> Stops);

  // StandardLibrary.cpp
  Value scalarAlgorithm(const CallExpr *E);
  void noteExtent(const CXXMethodDecl *Method, const Place &Container);
  bool changesSharedWord() const;
  bool copiesForward() const;
  const FunctionDecl *adaptedFunction(const ValueDecl *Member) const;

  // Algorithms.cpp
  bool replaceAlgorithm();
  std::optional<Sequence> argumentRange();
  Value iteratorAt(const Sequence &Range, const ExprRef &Index,
                   ExprRef Slot = nullptr);
  std::optional<Value> compareIterators(const CXXRewrittenBinaryOperator *E);
  Place parameter(unsigned Index);
  Value say(const Phrase &Words, ArrayRef<Place> Operands);
  std::optional<Phrase> findPhrase(const Shape &Wanted) const;
  bool reduceInOrder();
  bool findFirst();
  bool findExtreme();
  bool swapEnds();
  bool movesAsBytes(QualType Element) const;

  // Sorting.cpp
  std::optional<Phrase> findOrder(const Sequence &Range) const;
  ExprRef isLess(const Phrase &Order, const Sequence &Range, const ExprRef &A,
                 const ExprRef &B);
  bool changesData(const Phrase &Order, const Sequence &Range);
  void mergeRuns(const Phrase &Order, const Sequence &From, const Sequence &To,
                 const ExprRef &Width);
  bool mergeSort();
  bool playTournament(const Sequence &Range);

  // Statements.cpp
  void statement(const Stmt *S);
  void dispatchStatement(const Stmt *S);
  void sequence(ArrayRef<const Stmt *> List, const ExprRef &Selector = nullptr,
                unsigned NoMatch = 0);
  void straightLine(ArrayRef<const Stmt *> List, bool MayBeSkipped,
                    ArrayRef<const LabelDecl *> Ahead);
  ExprRef matches(const ExprRef &Selector, const CaseStmt *Case);
  void ifStatement(const IfStmt *S);
  void switchStatement(const SwitchStmt *S);
  void jump(const std::optional<Jump> &Target, StringRef Keyword);
  Jump makeJump() { return {Out.makeLabel(), Cleanups.size()}; }

  // Loops.cpp
  void loop(const Stmt *S);
  void withOwnNames(bool Needed, Action Emit);
  void iterate(const LoopParts &Parts, const LoopPlan &Plan);
  ExprRef loopTest(const LoopParts &Parts, const Jump &Exit);

  // Declarations.cpp
  void declare(const Decl *D);
  void declareVariable(const VarDecl *Variable);
  Place newVariable(const ValueDecl *Variable);
  void bind(const ValueDecl *Variable, Place P);

  // Captures.cpp
  ExprRef capture(ir::Capture Wanted, ir::Type Ty);
  ExprRef captureValue(std::string Text, ir::Type Ty);
  Place outerVariable(const ValueDecl *Variable, const Expr *Use);
  Place hostObject(const ValueDecl *Variable, const Expr *Use, bool HostCopy);
  std::optional<ir::Capture> nameOnHost(const ValueDecl *Variable,
                                        const Expr *Use);
  Place startingCopy(const ValueDecl *Variable, const Expr *Use);

  // Directives.cpp
  void directive(const Construct &Inner);
  void planLoops(const Construct &Loop);
  ir::LoopHints hintsOf(const Directive &Pragma) const;
  unsigned widthOf(const Clause *C, size_t Index = 0) const;
  void addReductions(const Clause &Reduction, ir::LoopHints &Hints);

  // Privates.cpp
  bool separateGangs(const Stmt *Loop, std::vector<Section> &Privates);
  void privatize(const Section &Item, bool CopiesIn);
  void privateRange(const Section &Item, bool CopiesIn);
  ExprRef bound(const Operand &Bound);

  // OwnReductions.cpp
  void withOwnReductions(Action Gang);
  void reduceAround(ir::ReductionOp Operator, const Section &Item, Action Gang);
  void forEachPair(const Place &A, const Place &B, const ExprRef &Count,
                   PairVisitor Visit);
  Value combine(ir::ReductionOp Operator, const Value &A, const Value &B);

  // Atomics.cpp
  void atomic(const AtomicForm &Form);
  bool isAtomicTarget(const Expr *E) const;

  const LoweringSite &Site;
  ASTContext &Context;
  ir::Region &Region;
  Emitter Out;
  Surroundings Around;
  ErrorPaths Errors;
  Usage Uses;
  std::map<const FunctionDecl *, Usage> UsesOfCallees;
  Frame Root;
  Frame *Current = &Root;
  unsigned ExpressionDepth = 0;
  size_t InlinedCalls = 0;
  /// How many the statement at hand has made so far.
  unsigned Temporaries = 0;
  /// Set once inlining has made the region too large.
  std::optional<ir::Remark> TooLarge;
  /// Library code has met an obstacle, so the rest of the call is skipped.
  bool LibraryRefused = false;
  ir::Remark LastRefusal = {};

  /// The expression whose value nothing uses.
  const Expr *Discarded = nullptr;
  /// What `this` means in a default member initializer.
  Place Initialized;
  /// The index of the element that an implicit array copy has reached.
  ExprRef ArrayIndex;
  std::vector<Cleanup> Cleanups;
  llvm::DenseMap<const Expr *, Value> Opaque;
  /// The lengths of variable-length arrays, by their size expressions.
  llvm::DenseMap<const Expr *, ExprRef> Lengths;
  llvm::DenseSet<const CXXRecordDecl *> OwnClosures;

  /// Run once at the start, and once for each gang.
  ir::Body Prologue, GangPrologue;
  llvm::DenseMap<const Decl *, Place> HostObjects, Copies, Constants;

  llvm::DenseMap<const Stmt *, LoopPlan> Plans;
  std::vector<DirectedLoop> DirectedLoops;
  ir::LoopHints *InnermostLoop = nullptr;
  bool InIndependentLoop = false;
  bool InGangLoop = false;
  bool HasGangLoop = false;

  struct AtomicAccess {
    const Expr *Target;
    const Frame *Owner;
    Place Memory;
    const ir::Var *Old;
    /// What reading the target yields at this point of the statement.
    ExprRef Seen;
  };
  AtomicAccess *Atomically = nullptr;
};

} // namespace accc::frontend::lowering

#endif // ACCC_FRONTEND_LOWER_LOWERING_H
