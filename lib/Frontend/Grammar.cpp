//===- Grammar.cpp - The directives and clauses that exist ----------------===//

#include "Frontend/Grammar.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace accc::frontend {
namespace {

using D = DirectiveKind;
using C = ClauseKind;
using enum Syntax;

constexpr DirectiveRule Directives[] = {
    // Name, kind, combined, PGI.
    {"parallel loop", D::Parallel, true},
    {"parallel", D::Parallel},
    {"serial loop", D::Serial, true},
    {"serial", D::Serial},
    {"kernels loop", D::Kernels, true},
    {"kernels for", D::Kernels, true},
    {"kernels", D::Kernels},
    {"region for", D::Kernels, true, true},
    {"region loop", D::Kernels, true, true},
    {"region", D::Kernels, false, true},
    {"loop", D::Loop},
    {"for", D::Loop, false, true},
    {"data region", D::Data, false, true},
    {"data", D::Data},
    {"enter data", D::EnterData},
    {"exit data", D::ExitData},
    {"host_data", D::HostData},
    {"update", D::Update},
    {"wait", D::Wait},
    {"atomic", D::Atomic},
    {"cache", D::Cache},
    {"declare", D::Declare},
    {"routine", D::Routine},
    {"init", D::Init},
    {"shutdown", D::Shutdown},
    {"set", D::Set},
};

constexpr DirectiveSet Parallel = setOf(D::Parallel);
constexpr DirectiveSet Serial = setOf(D::Serial);
constexpr DirectiveSet Kernels = setOf(D::Kernels);
constexpr DirectiveSet Loop = setOf(D::Loop);
constexpr DirectiveSet Data = setOf(D::Data);
constexpr DirectiveSet Enter = setOf(D::EnterData);
constexpr DirectiveSet Exit = setOf(D::ExitData);
constexpr DirectiveSet HostData = setOf(D::HostData);
constexpr DirectiveSet Update = setOf(D::Update);
constexpr DirectiveSet Wait = setOf(D::Wait);
constexpr DirectiveSet Atomic = setOf(D::Atomic);
constexpr DirectiveSet Declare = setOf(D::Declare);
constexpr DirectiveSet Routine = setOf(D::Routine);
constexpr DirectiveSet Compute = Parallel | Serial | Kernels;
constexpr DirectiveSet Structured = Compute | Data;
constexpr DirectiveSet Maps = Structured | Declare;
constexpr DirectiveSet Queued = Structured | Enter | Exit | Update | Wait;
constexpr DirectiveSet Devices =
    setOf(D::Init) | setOf(D::Shutdown) | setOf(D::Set);
constexpr DirectiveSet PerDevice =
    Structured | Loop | Update | Routine | Devices;
constexpr unsigned Many = ClauseRule::Many;

// clang-format off
constexpr ClauseRule Clauses[] = {
  {"copy",               C::Copy,           Maps,               Variables, 1, Many},
  {"pcopy",              C::Copy,           Maps,               Variables, 1, Many},
  {"present_or_copy",    C::Copy,           Maps,               Variables, 1, Many},
  {"copyin",             C::CopyIn,         Maps | Enter,       Variables, 1, Many, "readonly"},
  {"pcopyin",            C::CopyIn,         Maps | Enter,       Variables, 1, Many, "readonly"},
  {"present_or_copyin",  C::CopyIn,         Maps | Enter,       Variables, 1, Many, "readonly"},
  {"copyout",            C::CopyOut,        Maps | Exit,        Variables, 1, Many, "zero"},
  {"pcopyout",           C::CopyOut,        Maps | Exit,        Variables, 1, Many, "zero"},
  {"present_or_copyout", C::CopyOut,        Maps | Exit,        Variables, 1, Many, "zero"},
  {"create",             C::Create,         Maps | Enter,       Variables, 1, Many, "zero"},
  {"pcreate",            C::Create,         Maps | Enter,       Variables, 1, Many, "zero"},
  {"present_or_create",  C::Create,         Maps | Enter,       Variables, 1, Many, "zero"},
  {"local",              C::Create,         Maps,               Variables, 1, Many},
  {"no_create",          C::NoCreate,       Structured,         Variables, 1, Many},
  {"present",            C::Present,        Maps,               Variables, 1, Many},
  {"deviceptr",          C::DevicePtr,      Maps,               Variables, 1, Many},
  {"attach",             C::Attach,         Structured | Enter, Variables, 1, Many},
  {"detach",             C::Detach,         Exit,               Variables, 1, Many},
  {"delete",             C::Delete,         Exit,               Variables, 1, Many},
  {"use_device",         C::UseDevice,      HostData,           Variables, 1, Many},
  {"device_resident",    C::DeviceResident, Declare,            Variables, 1, Many},
  {"link",               C::Link,           Declare,            Variables, 1, Many},
  {"self",               C::UpdateHost,     Update,             Variables, 1, Many},
  {"host",               C::UpdateHost,     Update,             Variables, 1, Many},
  {"device",             C::UpdateDevice,   Update,             Variables, 1, Many},
  {"updateout",          C::UpdateHost,     Kernels | Data | Update, Variables, 1, Many},
  {"updatein",           C::UpdateDevice,   Kernels | Data | Update, Variables, 1, Many},
  {"update host",        C::UpdateHost,     Kernels | Data,     Variables, 1, Many},
  {"update device",      C::UpdateDevice,   Kernels | Data,     Variables, 1, Many},
  {"finalize",           C::Finalize,       Exit},
  {"if_present",         C::IfPresent,      HostData | Update},
  {"default",            C::Default,        Structured,         Words, 1, 1, "none present"},
  {"if",                 C::If,             Queued | HostData | Devices | Atomic, Condition, 1, 1},
  {"self",               C::Self,           Compute,            Condition, 0, 1},
  {"async",              C::Async,          Queued,             Integers, 0, 1},
  {"wait",               C::Wait,           Queued,             Integers, 0, Many, "devnum queues"},
  {"num_gangs",          C::NumGangs,       Parallel | Kernels, Integers, 1, 3},
  {"num_workers",        C::NumWorkers,     Parallel | Kernels, Integers, 1, 1},
  {"vector_length",      C::VectorLength,   Parallel | Kernels, Integers, 1, 1},
  {"device_type",        C::DeviceType,     PerDevice,          Words, 1, Many},
  {"dtype",              C::DeviceType,     PerDevice,          Words, 1, Many},
  {"device_num",         C::DeviceNum,      Devices,            Integers, 1, 1},
  {"default_async",      C::DefaultAsync,   setOf(D::Set),      Integers, 1, 1},
  {"private",            C::Private,        Parallel | Serial | Loop, Variables, 1, Many},
  {"firstprivate",       C::FirstPrivate,   Parallel | Serial,  Variables, 1, Many},
  {"reduction",          C::Reduction,      Parallel | Serial | Loop, Reduction, 1, Many},
  {"collapse",           C::Collapse,       Loop,               Integers, 1, 1, "force"},
  {"gang",               C::Gang,           Loop | Routine,     Integers, 0, 3, "num dim static"},
  {"parallel",           C::Gang,           Loop,               Integers, 0, 1},
  {"worker",             C::Worker,         Loop,               Integers, 0, 1, "num"},
  {"worker",             C::Worker,         Routine},
  {"vector",             C::Vector,         Loop,               Integers, 0, 1, "length"},
  {"vector",             C::Vector,         Routine},
  {"seq",                C::Seq,            Loop,               Integers, 0, 1},
  {"seq",                C::Seq,            Routine},
  {"auto",               C::Auto,           Loop},
  {"independent",        C::Independent,    Loop},
  {"tile",               C::Tile,           Loop,               Integers, 1, Many},
  {"host",               C::Host,           Loop,               Integers, 0, 1},
  {"kernel",             C::Kernel,         Loop},
  {"cache",              C::Cache,          Loop | setOf(D::Cache), Variables, 1, Many, "readonly"},
  {"unroll",             C::Unroll,         Loop,               Integers, 0, 1},
  {"shortloop",          C::ShortLoop,      Loop},
  {"bind",               C::Bind,           Routine,            Function, 1, 1},
  {"nohost",             C::NoHost,         Routine},
  {"read",               C::Read,           Atomic},
  {"write",              C::Write,          Atomic},
  {"update",             C::Update,         Atomic},
  {"capture",            C::Capture,        Atomic},
};
// clang-format on

} // namespace

bool ClauseRule::isRepeatable() const {
  // PGI gives each schedule on a loop an `unroll` of its own.
  return Form == Variables || Form == Reduction ||
         is_contained({C::Wait, C::DeviceType, C::Unroll}, Kind);
}

bool ClauseRule::mayFollowDeviceType() const {
  return is_contained({C::Async, C::Wait, C::NumGangs, C::NumWorkers,
                       C::VectorLength, C::Collapse, C::Gang, C::Worker,
                       C::Vector, C::Seq, C::Independent, C::Auto, C::Tile,
                       C::Bind, C::DeviceType},
                      Kind);
}

ArrayRef<DirectiveRule> directiveRules() { return Directives; }
ArrayRef<ClauseRule> clauseRules() { return Clauses; }

const ClauseRule *findClauseRule(StringRef Name, DirectiveSet Where) {
  for (const ClauseRule &Rule : Clauses)
    if (Rule.Name == Name && (Rule.Allowed & Where))
      return &Rule;
  return nullptr;
}

std::vector<ClauseKind> requiredClauses(DirectiveKind Kind) {
  switch (Kind) {
  case D::EnterData:
    return {C::CopyIn, C::Create, C::Attach};
  case D::ExitData:
    return {C::CopyOut, C::Delete, C::Detach};
  case D::HostData:
    return {C::UseDevice};
  case D::Update:
    return {C::UpdateHost, C::UpdateDevice};
  case D::Set:
    return {C::DefaultAsync, C::DeviceNum, C::DeviceType};
  case D::Declare:
    return {C::Copy,    C::CopyIn,    C::CopyOut,        C::Create,
            C::Present, C::DevicePtr, C::DeviceResident, C::Link};
  default:
    return {};
  }
}

bool excludeEachOther(const Directive &Pragma, ClauseKind A, ClauseKind B) {
  auto BothIn = [&](std::initializer_list<ClauseKind> Group) {
    return A != B && is_contained(Group, A) && is_contained(Group, B);
  };
  if (Pragma.Kind == D::Routine)
    return BothIn({C::Gang, C::Worker, C::Vector, C::Seq});
  // Several of PGI's schedules may share a loop, which they strip-mine.
  if (Pragma.Pgi)
    return false;
  return BothIn({C::Read, C::Write, C::Update, C::Capture}) ||
         BothIn({C::Seq, C::Auto, C::Independent}) ||
         BothIn({C::Seq, C::Gang}) || BothIn({C::Seq, C::Worker}) ||
         BothIn({C::Seq, C::Vector});
}

StringRef nameOf(const Directive &Pragma) {
  for (const DirectiveRule &Rule : Directives)
    if (Rule.Kind == Pragma.Kind && Rule.Combined == Pragma.Combined &&
        Rule.Pgi == Pragma.Pgi)
      return Rule.Name;
  llvm_unreachable("every directive comes from a rule");
}

StringRef nameOf(ClauseKind Kind, DirectiveSet Where) {
  for (const ClauseRule &Rule : Clauses)
    if (Rule.Kind == Kind && (Rule.Allowed & Where))
      return Rule.Name;
  llvm_unreachable("every clause comes from a rule");
}

} // namespace accc::frontend
