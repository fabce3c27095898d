//===- Rewrite.cpp - Host source that calls the runtime -------------------===//
//
//   #pragma acc parallel loop copy(a[0:n]) private(t)
//   for (...) ...;
//
// becomes
//
//   { ACCC_SCOPE(guard);
//     <the directive as data, and the captures>
//     if (!accc_compute(&guard, &accc_here, &plan, accc_captures)) {
//       __typeof__(t) t;
//       for (...) ...; } }
//
// An implied region gets the same around its loop, with the call behind a test
// that its thread is in a split region.
//
//===----------------------------------------------------------------------===//

#include "Rewrite/Rewrite.h"

#include "Frontend/AST.h"
#include "Frontend/Unreduced.h"
#include "Rewrite/Addresses.h"
#include "Rewrite/Description.h"
#include "Rewrite/EarlyGuard.h"
#include "Rewrite/HostAccesses.h"
#include "Rewrite/HostSums.h"
#include "Rewrite/JumpRoom.h"
#include "Rewrite/Launch.h"
#include "Rewrite/Linked.h"
#include "Rewrite/OwnReductions.h"
#include "Rewrite/Registers.h"
#include "Rewrite/Shadows.h"
#include "Rewrite/StandIns.h"
#include "Rewrite/UserMacros.h"
#include "Rewrite/Watches.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {
namespace {

/// Whether a pragma that is not ours insists on the user's statement right
/// after it.
bool clings(StringRef Pragma) {
  SmallVector<StringRef> Words;
  SplitString(Pragma, Words, " \t\\\r\n(");
  constexpr StringRef Clinging[] = {
      "for",    "simd",  "loop",     "distribute",     "taskloop",
      "unroll", "tile",  "nounroll", "unroll_and_jam", "nounroll_and_jam",
      "ivdep",  "atomic"};
  return !Words.empty() && Words[0] != "acc" &&
         any_of(ArrayRef(Words).take_front(4),
                [&](StringRef Word) { return is_contained(Clinging, Word); });
}

std::string argumentOf(const Directive &D, ClauseKind Kind,
                       StringRef Otherwise) {
  const Clause *C = D.find(Kind);
  return C ? parenthesize(C->Args[0].Text) : Otherwise.str();
}

constexpr StringRef AtRunTime = "!__builtin_is_constant_evaluated()";

bool mayRunWhileCompiling(const Site &S) {
  return S.Function && S.Function->isConstexpr() &&
         !isLambdaCallOperator(S.Function);
}

/// Opens a block that runs if the directive's `if` clause holds.
std::string openIfEnabled(const Site &S) {
  Lines Conditions;
  if (mayRunWhileCompiling(S))
    Conditions.push_back(AtRunTime.str());
  if (const Clause *If = S.What.Pragma.find(ClauseKind::If))
    Conditions.push_back(parenthesize(If->Args[0].Text));
  return Conditions.empty() ? "{" : "if (" + join(Conditions, " && ") + ") {";
}

void openShadows(Lines &Code, const Shadows &Hiding) {
  if (Hiding.empty())
    return;
  append_range(Code, Hiding.Outer);
  Code.push_back("{");
  append_range(Code, Hiding.Inner);
  append_range(Code, Hiding.Setup);
}

/// The operands that only a device needs, such as that of `vector_length`.
Lines sizesOf(const Directive &D) {
  Lines Sizes;
  for (const Clause &C : D.Clauses)
    if (!is_contained({ClauseKind::Self, ClauseKind::Async, ClauseKind::Wait},
                      C.Kind))
      for (const Operand &Arg : C.Args)
        if (Arg.Value && !isa<IntegerLiteral>(Arg.Value))
          Sizes.push_back(Arg.Text);
  return Sizes;
}

/// Makes the variables in \p Operands count as used.
void mention(Lines &Code, const Lines &Operands) {
  for (const std::string &Operand : Operands)
    Code.push_back("if (0) (void)" + parenthesize(Operand) + ";");
}

Shadows privatesOf(const Construct &Whole) {
  Shadows Hiding;
  for (const Clause &C : Whole.Pragma.Clauses)
    if (C.Kind == ClauseKind::Private || C.Kind == ClauseKind::FirstPrivate)
      for (const Section &S : C.Sections)
        addPrivate(Hiding, Whole, S, C.Kind == ClauseKind::FirstPrivate);
  return Hiding;
}

/// The device copy of a static variable lasts as long as the variable.
bool namesOnlyStatics(const Directive &D) {
  return all_of(D.Clauses, [](const Clause &C) {
    return is_contained({ClauseKind::CopyIn, ClauseKind::Create,
                         ClauseKind::DeviceResident},
                        C.Kind) &&
           all_of(C.Sections, [](const Section &S) {
             const auto *Variable = dyn_cast_or_null<VarDecl>(
                 S.Base.Value->getReferencedDeclOfCallee());
             return Variable && Variable->isStaticLocal() &&
                    !Variable->getType()->isPointerType();
           });
  });
}

/// The arrays whose names a `host_data` around \p S has turned into pointers.
Lines decayedAround(const Site &S) {
  Lines Names;
  for (const Site *Outer = S.Parent; Outer; Outer = Outer->Parent)
    for (const Clause &C : Outer->What.Pragma.Clauses)
      for (const Section &Item : C.Sections)
        if (C.Kind == ClauseKind::UseDevice &&
            Item.Base.Value->getType()->isArrayType())
          Names.push_back(Item.Base.Text);
  return Names;
}

/// Programs for nvc may lack openacc.h, and C would cut a pointer to an int.
bool callsUndeclaredRoutine(const Unit &U) {
  auto IsSuchCall = [](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && Callee->isImplicit() &&
           Callee->getName().starts_with("acc_");
  };
  return !U.Context.getLangOpts().CPlusPlus &&
         any_of(U.Functions, [&](const FunctionDecl *Each) {
           return anyPart(Each->getBody(), IsSuchCall);
         });
}

class Rewriter {
public:
  Rewriter(const Unit &U, ArrayRef<PlannedRegion> Planned, const Options &Opts)
      : U(U), Opts(Opts), Source(U, Opts.HeaderStem), Known(U) {
    for (const PlannedRegion &Plan : Planned)
      Plans[Plan.Where->What.Pragma.Entry].push_back(&Plan);
  }

  HostSource run(const Exports &Offered) {
    std::map<size_t, std::vector<const Site *>> Sites;
    for (const Site &S : U.Sites)
      Sites[S.What.Pragma.Entry].push_back(&S);
    for (const Directive &D : U.Pragmas.directives())
      Source.replace(D.Entry, "");
    for (const Stmt *Body : U.FaultyBodies)
      dropBody(*Body);
    std::vector<const Site *> Implied;
    for (const auto &Each : make_second_range(Plans))
      if (Each[0]->isImplied())
        Implied.push_back(Each[0]->Where);
    allowAddresses(U, Source, Implied);
    // Ahead of the directives, since a `loop` may be part of one.
    for (const Site *S : Implied)
      wrap(*S, impliedRegion(*S));
    for (const auto &Each : make_second_range(Sites))
      rewriteDirective(Each);
    append_range(Ahead, markWatchedCalls(U, Source));
    markHostAccesses(U, Source);
    AddressGivers Givers(U, Known);
    for (const auto &Each : make_second_range(Plans))
      for (const PlannedRegion *Plan : Each)
        Givers.add(Plan->Captures);
    for (const ExportedRoutine &Routine : Offered.Routines)
      Givers.add(Routine.Captures);
    append_range(Ahead, Givers.definitions());
    if (Lines Marks = Known.markLocals(Source); !Marks.empty())
      append_range(Behind, concatenate(Marks, Givers.askClosures()));
    for (const ExportedRoutine &Routine : Offered.Routines)
      append_range(Behind, defineCaptureFunction(Routine));
    Behind = concatenate(Known.matchTemplates(), Behind);
    if (!Offered.Module.Regions.empty() || !Offered.Module.Routines.empty())
      Ahead.push_back(embed(Offered.Module));

    std::string HeaderName = Opts.HeaderStem + ".h";
    std::string Text = "#include \"" + HeaderName + "\"\n" + Source.finish();
    if (!Behind.empty())
      Text += "\n#line 1 \"<accc>\"\nACCC_QUIET\n" +
              withoutLateMacros(U, indent(Behind, 0)) + "\nACCC_LOUD\n";
    Files Headers = Source.headers();
    Headers[HeaderName] = header();
    return {Text, Headers, Source.unsearchedFolders(),
            Source.holdsForcedHeaders()};
  }

private:
  std::string header() const {
    std::string Text = "#include <accc_host.h>\n\n";
    if (callsUndeclaredRoutine(U))
      Text += "#include <openacc.h>\n";
    for (StringRef Macro : Opts.Macros)
      Text += formatv("#ifndef {0}\n#define {1} {2}\n#endif\n",
                      Macro.substr(0, Macro.find_first_of("(=")),
                      Macro.split('=').first, Macro.split('=').second);
    if (HasVectorSums)
      Text += "ACCC_MAY_NOT_VECTORIZE\n";
    if (Opts.Profile || Opts.Managed || Opts.Multicore)
      Text += formatv("\nACCC_AT_START accc_start(void) {{ "
                      "accc_configure({0} | {1} | {2}); }\n",
                      Opts.Profile ? "ACCC_PROFILE_ON" : "0",
                      Opts.Managed ? "ACCC_MANAGED" : "0",
                      Opts.Multicore ? "ACCC_MULTICORE" : "0");
    return "/* Made by accc: a plan for each compute construct. */\n"
           "#pragma GCC system_header\n" +
           withoutEarlyMacros(U, Text + "\n" + join(Ahead, "\n\n") + "\n");
  }

  void dropBody(const Stmt &Body) {
    size_t Open = *U.Log.find(Body.getBeginLoc());
    size_t Close = *U.Log.find(Body.getEndLoc(), Open);
    Source.insertAfter(Open, " __builtin_trap();");
    for (size_t Entry = Open + 1; Entry < Close; ++Entry)
      if (!U.Log.Pragmas.contains(Entry) ||
          clings(U.Log.Pragmas.at(Entry).Text))
        Source.replace(Entry, "");
  }

  void rewriteDirective(Instances Sites) {
    const Site &S = *Sites[0];
    const Directive &D = S.What.Pragma;
    switch (D.Kind) {
    case DirectiveKind::Parallel:
    case DirectiveKind::Serial:
    case DirectiveKind::Kernels:
      return wrap(S, compute(Sites));
    case DirectiveKind::Data:
      return wrap(S, concatenate({"{"}, data(Sites)));
    case DirectiveKind::HostData:
      return wrap(S, hostData(Sites));
    case DirectiveKind::Loop:
    case DirectiveKind::Cache:
    case DirectiveKind::Atomic:
      return rewriteHint(S);
    case DirectiveKind::Declare:
      return put(D, declare(Sites));
    case DirectiveKind::EnterData:
      return put(D, call(Sites, "accc_enter_data("));
    case DirectiveKind::ExitData:
      return put(D, call(Sites, "accc_exit_data("));
    case DirectiveKind::Update:
      return put(D, call(Sites, "accc_update("));
    case DirectiveKind::Wait:
      return put(D, call(Sites, "accc_wait("));
    case DirectiveKind::Init:
      return put(D, control(S, "accc_init"));
    case DirectiveKind::Shutdown:
      return put(D, control(S, "accc_shutdown"));
    case DirectiveKind::Set:
      return put(D, control(S, "accc_set_device"));
    case DirectiveKind::Routine:
      llvm_unreachable("it has no site");
    }
  }

  static Lines concatenate(Lines First, const Lines &Second) {
    append_range(First, Second);
    return First;
  }

  static std::string guardOf(const Directive &D) {
    return "accc_guard_" + utostr(D.Entry);
  }

  /// \p Callee ends where the directive is to be passed.
  Lines call(Instances Sites, const std::string &Callee) const {
    Lines Code = concatenate({openIfEnabled(*Sites[0])},
                             describe(U, Sites, Opts.Ranges));
    append_values(Code, Callee + "&accc_here);", "}");
    return Code;
  }

  /// With \p HasRoom, the construct also ends if longjmp leaves it.
  static std::string declareScope(const Directive &D, bool HasRoom) {
    return formatv("{0}({1});", HasRoom ? "ACCC_SCOPE_WITH_ROOM" : "ACCC_SCOPE",
                   guardOf(D));
  }

  Lines data(Instances Sites, bool MayHaveRoom = true) const {
    const Directive &D = Sites[0]->What.Pragma;
    bool HasRoom = MayHaveRoom && all_of(Sites, mayHaveJumpRoom);
    std::string Scope =
        HasRoom ? "ACCC_LEND_ROOM(" + guardOf(D) + ")" : "&" + guardOf(D);
    return concatenate({declareScope(D, HasRoom)},
                       call(Sites, "accc_data(" + Scope + ", "));
  }

  /// A `declare` whose data lasts to the end of its block.
  Lines declareInBlock(Instances Sites) {
    std::string Guard = guardOf(Sites[0]->What.Pragma);
    bool IsEarly = declareGuardEarly(U, Source, *Sites[0], Guard);
    Lines Code = data(Sites, !IsEarly);
    // A jump back may lead here again while the guard lives.
    if (IsEarly)
      Code[0] = "accc_leave(&" + Guard + ");";
    return Code;
  }

  Lines declare(Instances Sites) {
    const Directive &D = Sites[0]->What.Pragma;
    if (Sites[0]->Function && !namesOnlyStatics(D))
      return declareInBlock(Sites);
    std::string Name = "accc_declare_" + utostr(D.Entry);
    Lines Code = call(Sites, "accc_declare(");
    if (Sites[0]->Function) {
      Code[0] =
          "if (!__atomic_exchange_n(&" + Name + ", 1, __ATOMIC_RELAXED)) {";
      Code.insert(Code.begin(), "static int " + Name + ";");
    } else {
      Code[0] = "ACCC_AFTER_INITIALIZERS(" + Name + ") {";
    }
    return Code;
  }

  static Lines control(const Site &S, StringRef Function) {
    const Directive &D = S.What.Pragma;
    Lines Code = {openIfEnabled(S)};
    Lines Types;
    if (const Clause *Type = D.find(ClauseKind::DeviceType))
      transform(Type->Words, std::back_inserter(Types), quote);
    else if (D.Kind != DirectiveKind::Set || D.find(ClauseKind::DeviceNum))
      Types = {"0"};
    for (const std::string &Type : Types)
      Code.push_back(formatv("{0}({1}, (int){2});", Function, Type,
                             argumentOf(D, ClauseKind::DeviceNum, "-1")));
    if (D.find(ClauseKind::DefaultAsync))
      Code.push_back("accc_set_default_async((int)" +
                     argumentOf(D, ClauseKind::DefaultAsync, "") + ");");
    Code.push_back("}");
    return Code;
  }

  Launch launch(const Site &S, ArrayRef<const PlannedRegion *> Planned) {
    const Directive &D = S.What.Pragma;
    Launch Start = makeLaunch(Planned, Known, guardOf(D), decayedAround(S),
                              U.Log.hasOpenMP(0, D.Entry));
    append_range(Ahead, Start.Ahead);
    append_range(Behind, Start.Behind);
    unsigned Statuses = 0;
    for (const PlannedRegion *Plan : Planned)
      Statuses |= Plan->staysOnHost() ? 0 : Plan->Statuses;
    if (Statuses)
      Start.Call = formatv("ACCC_UNLESS_WATCHED({0}, &{1}, {2})", Statuses,
                           guardOf(D), Start.Call);
    return Start;
  }

  /// Outside a split region, the loop pays for one test, and keeps the order of
  /// its sums.
  Lines impliedRegion(const Site &S) {
    const Directive &D = S.What.Pragma;
    auto Own =
        to_vector_of<PlannedRegion, 1>(make_pointee_range(Plans[D.Entry]));
    StandIns Copies = useStandIns(Own);
    Launch Start =
        launch(S, to_vector_of<const PlannedRegion *>(make_pointer_range(Own)));
    // The copies outlive the scope, whose end may read them.
    Lines Code = concatenate({"{"}, Copies.Declarations);
    append_values(Code, "ACCC_SCOPE(" + guardOf(D) + ");", "int accc_ran = 0;");
    mention(Code, D.Mentioned);
    Code.push_back(
        formatv("if ({0}ACCC_IS_IN_SPLIT_REGION) {{",
                S.Function->isConstexpr() ? AtRunTime.str() + " && " : ""));
    append_range(Code, describe(U, &S, Opts.Ranges));
    append_range(Code, Start.Captures);
    for (const std::string &Fill : Copies.Fill)
      Code.push_back(Fill + ";");
    Code.push_back("accc_ran = " + Start.Call + ";");
    for (const std::string &Return : Copies.Return)
      Code.push_back("if (accc_ran) " + Return + ";");
    Code.push_back("}");
    // ACCC_VERIFY looks for the host's results where the kernels left theirs.
    Code.push_back(Copies.FillResults.empty()
                       ? "if (!accc_ran) {"
                       : formatv("for (; !accc_ran; accc_ran = 1, "
                                 "accc_has_state(&{0}) ? "
                                 "({1}) : (void)0) {{",
                                 guardOf(D), join(Copies.FillResults, ", "))
                             .str());
    return Code;
  }

  Lines compute(Instances Sites) {
    const Site &S = *Sites[0];
    const Directive &D = S.What.Pragma;
    Launch Start = launch(S, Plans[D.Entry]);
    if (Plans[D.Entry].size() == 1)
      HasVectorSums |= markHostSums(U, Source, D.Entry,
                                    lastEntryOf(U, *S.What.Governed, D.Entry),
                                    Plans[D.Entry][0]->VectorSums);

    Shadows Hiding = privatesOf(S.What);
    addImplicitCopies(Hiding, U, Source, Sites);
    Lines Flags;
    bool IsSplit = any_of(Plans[D.Entry], std::mem_fn(&PlannedRegion::IsSplit));
    if (IsSplit)
      Flags.push_back("ACCC_SPLIT");
    if (!Hiding.Outer.empty()) {
      Flags.push_back("ACCC_COPIES_FIRST");
      Hiding.Setup.push_back(formatv(
          "if (accc_has_state(&{0})) accc_fall_back(&{0});", guardOf(D)));
    }

    bool HasRoom =
        any_of(Plans[D.Entry], std::mem_fn(&PlannedRegion::mayCallOut)) &&
        all_of(Sites, mayHaveJumpRoom);
    Lines Code = {"{", declareScope(D, HasRoom)};
    Lines Data =
        concatenate(describe(U, Sites, Opts.Ranges, Flags), Start.Captures);
    for (const Unreduced &Scalar : findUnreduced(U, S))
      Data.push_back(formatv("accc_unreduced(&accc_here, {0}, {1}, {2});",
                             quote(Scalar.Name), Scalar.Where.Line,
                             int{Scalar.IsLost}));
    std::string Ran = Start.Call;
    if (HasRoom)
      Ran = formatv("((void)ACCC_LEND_ROOM({0}), {1})", guardOf(D), Ran);
    if (mayRunWhileCompiling(S)) {
      append_values(Code, "int accc_ran = 0;",
                    "if (" + AtRunTime.str() + ") {");
      append_values(Data, "accc_ran = " + Start.Call + ";", "}");
      Ran = "accc_ran";
    }
    append_range(Code, Data);
    if (const auto &Rest = Plans[D.Entry][0]->RestOfLoop) {
      append_values(Code, "const int accc_only_prints = " + Ran + ";", "{");
      Source.insertAfter(Rest->first, " if (!accc_only_prints) {");
      Source.insertBefore(Rest->second, "} ");
    } else if (all_of(Plans[D.Entry],
                      std::mem_fn(&PlannedRegion::staysOnHost))) {
      // The host compiler must see no path around a statement that always
      // returns.
      append_values(Code, "(void)" + Ran + ";", "{");
    } else {
      Code.push_back("if (!" + Ran + ") {");
    }
    if (IsSplit)
      Code.push_back("ACCC_SPLIT_REGION;");
    openShadows(Code, Hiding);
    mention(Code, sizesOf(D));
    return concatenate(Code, openOwnReductions(U, Sites));
  }

  Lines hostData(Instances Sites) const {
    const Directive &D = Sites[0]->What.Pragma;
    Lines Code = concatenate({"{"}, describe(U, Sites, Opts.Ranges));
    Code.push_back("const int accc_enabled = " +
                   argumentOf(D, ClauseKind::If, "1") + " ? 1 : 0;");
    Shadows Hiding;
    for (const Clause &C : D.Clauses)
      for (const Section &S : C.Sections)
        addDeviceAddress(Hiding, S);
    openShadows(Code, Hiding);
    return Code;
  }

  /// On the host, these directives only make variables private, and keep the
  /// threads of the program apart.
  void rewriteHint(const Site &S) {
    const Directive &D = S.What.Pragma;
    Lines Code = {"{"};
    if (D.Kind == DirectiveKind::Atomic && !S.compute() &&
        !mayRunWhileCompiling(S))
      Code.push_back("ACCC_ATOMIC;");
    if (!S.compute() && isLambdaCallOperator(S.Function)) {
      // A region may read this lambda's captures, so the host compiler must
      // find those of the carrier, in the same order.
      mention(Code, D.Mentioned);
    } else {
      openShadows(Code, privatesOf(S.What));
      mention(Code, sizesOf(D));
    }
    if (Code.size() == 1)
      return;
    if (S.What.Governed)
      return wrap(S, Code);
    put(D, concatenate(Code, {"}"}));
  }

  /// Puts \p Code in place of the directive.
  void put(const Directive &D, Lines Code) {
    Code.insert(Code.begin(), "ACCC_QUIET");
    Code.push_back("ACCC_LOUD");
    Source.replace(D.Entry, Opts.Readable ? indent(Code, 0) : join(Code, " "));
  }

  /// The blocks that \p Code leaves open are closed after the statement.
  void wrap(const Site &S, Lines Code) {
    const Directive &D = S.What.Pragma;
    std::string Closing;
    for (StringRef Line : Code) {
      if (Line.starts_with("}"))
        Closing.resize(Closing.size() - 2);
      if (Line.ends_with("{"))
        Closing += " }";
    }
    // A pragma cannot stand between an `if` and its statement in GCC.
    Code[0] = "{ ACCC_QUIET";
    Code.push_back("ACCC_LOUD ");
    size_t First = D.Entry;
    while (U.Log.Pragmas.contains(First - 1) &&
           clings(U.Log.Pragmas.at(First - 1).Text))
      --First;
    Source.insertBefore(First,
                        Opts.Readable ? indent(Code, 2) : join(Code, " "));
    Source.insertAfter(lastEntryOf(U, *S.What.Governed, D.Entry), Closing);
  }

  const Unit &U;
  const Options &Opts;
  Editor Source;
  Patterns Known;
  std::map<size_t, std::vector<const PlannedRegion *>> Plans;
  Lines Ahead, Behind;
  bool HasVectorSums = false;
};

} // namespace

HostSource rewrite(const Unit &U, ArrayRef<PlannedRegion> Plans,
                   const Exports &Offered, const Options &Opts) {
  return Rewriter(U, Plans, Opts).run(Offered);
}

} // namespace accc::rewrite
