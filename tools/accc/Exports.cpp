//===- Exports.cpp - The routines that a file offers to others ------------===//

#include "Exports.h"

#include "Commands.h"
#include "Pipeline.h"

#include "Frontend/OpenCalls.h"
#include "Frontend/Routines.h"
#include "Frontend/Targets.h"
#include "Rewrite/Addresses.h"

#include "clang/AST/Decl.h"

using namespace llvm;

namespace accc::tool {

/// How another file can compute \p C, which names \p Global. Empty if it
/// cannot.
static std::string fromOutside(const frontend::Unit &U, const ir::Capture &C,
                               StringRef Global) {
  if (C.Kind == ir::Capture::Address)
    return C.IsVariable ? rewrite::addressOfData(Global) : "";
  if (C.Text.starts_with('"'))
    return "(accc_int)" + C.Text;
  StringRef Giver = StringRef(C.Text).split('(').first;
  return frontend::Targets::of(U.Context).isShared(Giver) ? C.Text : "";
}

static void add(const frontend::Unit &U, ir::Region Body,
                const RoutineCall &Call, bool IsOnDemand,
                rewrite::Exports &Exports) {
  // The end of the file cannot name a private static member.
  if (!all_of(Body.Captures, std::mem_fn(&ir::Capture::AtFileScope)))
    return;
  link::Fragment Packed = link::packRoutine(Body, Call.first);
  Packed.IsOnDemand = IsOnDemand;
  if (IsOnDemand)
    for (auto [Captured, Global] : zip(Body.Captures, Packed.Globals))
      Packed.FromOutside.push_back(fromOutside(U, Captured, Global));
  std::vector<link::Fragment> &Routines = Exports.Module.Routines;
  auto Same = find_if(Routines, [&](const link::Fragment &Other) {
    return Other.HostFunction == Packed.HostFunction;
  });
  if (Same == Routines.end()) {
    Exports.Routines.push_back({Packed.HostFunction, Body.Captures});
    Same = Routines.insert(Same, std::move(Packed));
  }
  Same->Kinds |= link::bitOf(Call.second);
}

void exportRoutines(const frontend::Unit &U, rewrite::Exports &Exports) {
  using enum ir::ConstructKind;
  for (const clang::FunctionDecl *Function : U.Functions)
    if (frontend::isRoutine(Function) && frontend::isExported(Function))
      // What the loops of a routine mean depends on the construct that calls
      // it.
      for (ir::ConstructKind Caller : {Kernels, Parallel, Serial})
        // A routine that is left out is reported by the regions that call it.
        survives([&] {
          add(U, frontend::lowerRoutine(U, *Function, Caller),
              {frontend::symbolOf(Function), Caller}, false, Exports);
        });
}

void exportOnDemand(const frontend::Unit &U, const Options &Opts,
                    rewrite::Exports &Exports) {
  StringMap<const clang::FunctionDecl *> Defined;
  for (const clang::FunctionDecl *Function : U.Functions)
    if (frontend::isExported(Function))
      Defined[frontend::symbolOf(Function)] = Function;
  for (const RoutineCall &Call : Opts.Exported)
    survives([&] {
      std::optional<ir::Region> Body;
      if (const clang::FunctionDecl *Function = Defined.lookup(Call.first))
        Body = frontend::lowerRoutine(U, *Function, Call.second);
      else if (std::optional<ir::OpenCall> Open =
                   ir::OpenCall::parse(Call.first))
        Body = frontend::lowerOpenCall(U, *Open, Call.second);
      if (Body && (!Body->ReadsClosure || hostIsClang(Opts)))
        add(U, std::move(*Body), Call, true, Exports);
    });
}

} // namespace accc::tool
