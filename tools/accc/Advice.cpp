//===- Advice.cpp - Where the directives of one source would go -----------===//
//
// Each loop is planned as if it had a directive. One that is not fit for the
// device itself, but repeats loops that are, is a place for a data region.
//
//===----------------------------------------------------------------------===//

#include "Advice.h"

#include "Pipeline.h"

#include "Frontend/Candidates.h"
#include "Frontend/Mentions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using namespace llvm;
using accc::ir::Remark;
using accc::ir::RemarkKind;

namespace accc::tool {
namespace {

/// Operations: less than this does not repay a launch.
constexpr double LeastWork = 1e5;
/// A loop with less parallel work to its serial work is searched for better.
constexpr double LeastParallelism = 8;
/// Under this, a GPU's transfers take longer than the host's loop.
constexpr double RepayingWorkPerByte = 2;

using Line = std::pair<std::string, unsigned>;
Line lineOf(const ir::Location &Where) { return {Where.File, Where.Line}; }

struct Trial {
  frontend::Candidate Tried;
  report::RegionReport Report;
  schedule::Summary Summary;
};

bool pays(const Trial &T) {
  const schedule::Summary &S = T.Summary;
  return T.Report.Offloaded && !T.Tried.End &&
         (S.Scales || S.Work >= LeastWork) &&
         S.Work >= LeastParallelism * S.SerialWork;
}

std::string listText(std::vector<std::string> Items) {
  if (Items.size() < 2)
    return join(Items, "");
  std::string Last = Items.back();
  Items.pop_back();
  return join(Items, ", ") + " and " + Last;
}

/// `the loops at lines 8 and 12`
std::string loopsText(const std::set<Line> &Loops, StringRef File) {
  std::vector<std::string> Places;
  for (const auto &[Path, Number] : Loops)
    Places.push_back(utostr(Number) + (Path == File ? "" : " of " + Path));
  return (Loops.size() == 1 ? "the loop at line " : "the loops at lines ") +
         listText(Places);
}

std::set<Line> loopsIn(const Trial &T, bool OnlyParallel) {
  std::set<Line> Loops;
  for (const Remark &R : T.Report.Remarks)
    if (R.Kind == RemarkKind::Verdict ||
        (R.Kind == RemarkKind::Refusal && !OnlyParallel))
      Loops.insert(lineOf(R.Where));
  return Loops;
}

report::Suggestion suggestLoop(const Trial &T) {
  const ir::Location &Where = T.Report.Where;
  const schedule::Summary &S = T.Summary;
  double Ratio = S.Work / std::max(S.Bytes, double(sizeof(double)));
  Remark Advice = {
      RemarkKind::Verdict, Where,
      "this loop would run on the device under '#pragma acc region'"};
  auto Say = [&](RemarkKind Kind, std::string Text) -> Remark & {
    return Advice.Details.emplace_back(Kind, Where, std::move(Text));
  };
  Say(RemarkKind::Remedy, "Add this above it").Directive = "#pragma acc region";
  Say(RemarkKind::Schedule,
      formatv("About {0} operations for each byte that it moves{1}",
              Ratio < 10
                  ? formatv("{0:F2}", Ratio).str()
                  : formatv("{0:N}", int64_t(std::min(Ratio, 1e18))).str(),
              Ratio < RepayingWorkPerByte
                  ? ": it pays only while its data stays on the device"
                  : ""));
  if (std::set<Line> Loops = loopsIn(T, true); !Loops.empty())
    Say(RemarkKind::Schedule, "In parallel: " + loopsText(Loops, Where.File));
  std::vector<std::string> Clauses;
  for (const Remark &R : T.Report.Remarks) {
    StringRef Text = R.Text;
    if (R.Kind != RemarkKind::Transfer || !Text.consume_front("Generating "))
      continue;
    Clauses.push_back(Text.str());
    if (any_of(R.Details, [](auto &D) { return D.Kind == RemarkKind::Remedy; }))
      Say(RemarkKind::Schedule,
          "It needs a data clause that gives the range of " + Clauses.back());
  }
  if (!Clauses.empty())
    Say(RemarkKind::Schedule, "It would move " + join(Clauses, " "));
  return {T.Report.Function, Advice, Ratio};
}

/// Finds what one loop, or one row of statements, could keep on the device.
class DataAdviser {
public:
  DataAdviser(const frontend::Unit &U, const Trial &T, const Options &Opts,
              const std::set<Line> &Regions)
      : T(T), Opts(Opts), Regions(Regions),
        Mentions(frontend::mentionsIn(U, T.Tried.Where, T.Summary.Obstacles)) {}

  /// \p Held are the arrays that a data region further out holds, and gets
  /// those of this one.
  std::optional<report::Suggestion> advise(StringSet<> &Held) {
    for (const schedule::ArraySummary &Array : T.Summary.Arrays)
      if (!Held.contains(Array.Name))
        consider(Array);
    // The host may then reach any of them through another's name.
    if (Kept.empty() || (T.Summary.SwapsArrays && HostTouchesSome))
      return std::nullopt;
    std::vector<std::string> Names;
    for (const std::string &Name : Kept) {
      Held.insert(Name);
      Names.push_back("'" + Name + "'");
    }
    Remark Advice = {RemarkKind::Transfer, T.Report.Where,
                     "a data region would keep " + listText(Names) +
                         " on the device between runs of " +
                         loopsText(Users, T.Report.Where.File),
                     remedies()};
    append_range(Advice.Details, Caveats);
    return report::Suggestion{T.Report.Function, Advice};
  }

private:
  const frontend::Mention *mentionOf(StringRef Name) const {
    Name.consume_front("this->");
    auto Found = Mentions.find(Name);
    return Found == Mentions.end() ? nullptr : &Found->second;
  }

  std::optional<std::string> rangeOf(const schedule::ArraySummary &Array,
                                     const frontend::Mention &Shape) const {
    if (!Array.End)
      return std::nullopt;
    schedule::Formula Rows = Array.End->inRows(Shape.RowScale, Shape.RowLength);
    auto IsKnownHere = [&](StringRef Name) {
      Name.consume_back(".size()");
      return mentionOf(Name) != nullptr;
    };
    if (!all_of(Rows.names(), IsKnownHere))
      return std::nullopt;
    bool Inclusive = Opts.Ranges == frontend::RangeRule::Inclusive;
    return "[0:" + Rows.plus(-Inclusive).text() + "]";
  }

  std::optional<std::string>
  itemFor(const schedule::ArraySummary &Array) const {
    const frontend::Mention *Shape = mentionOf(Array.Name);
    if (!Shape || Shape->Kind == frontend::Mention::Other)
      return std::nullopt;
    std::optional<std::string> Range =
        Shape->Kind == frontend::Mention::Whole ? "" : rangeOf(Array, *Shape);
    auto Rows = find_if(T.Summary.Arrays, [&](const auto &Other) {
      return Other.IsRows &&
             StringRef(Other.Name).starts_with(Array.Name + "[");
    });
    if (!Range || Rows != T.Summary.Arrays.end())
      return std::nullopt;
    return Array.Name + *Range;
  }

  void caveat(std::string Text) {
    Caveats.push_back({RemarkKind::Schedule, T.Report.Where, std::move(Text)});
  }

  void consider(const schedule::ArraySummary &Array) {
    const frontend::Mention *Shape = mentionOf(Array.Name);
    unsigned HostLine = Shape ? Shape->HostLine : 0;
    std::set<Line> Own;
    for (ArrayRef<ir::Location> Around : Array.Accesses) {
      const auto *Region = find_if(Around, [&](const ir::Location &Where) {
        return Regions.contains(lineOf(Where));
      });
      if (Region != Around.end())
        Own.insert(lineOf(*Region));
      else if (!HostLine)
        HostLine = Around.back().Line;
    }
    HostTouchesSome |= HostLine != 0;
    // A row of statements runs once, so only sharing saves anything.
    if (Own.size() < (T.Tried.End ? 2 : 1) || Array.IsRows)
      return;
    std::string Name = "'" + Array.Name + "'";
    std::optional<std::string> Item = itemFor(Array);
    if (HostLine)
      return caveat(Name + " is left out, as the host uses it at line " +
                    utostr(HostLine) +
                    "; to keep it too, put 'update self' before that use, and "
                    "'update device' after a change");
    if (!Item)
      return caveat(Name + " could stay too, if you add it with its range");
    // A range from zero may hold elements that the loops do not write.
    (Array.Clause == "copyin" ? Inputs : Outputs).push_back(*Item);
    Kept.push_back(Array.Name);
    Users.merge(Own);
  }

  static std::string clause(StringRef Name, ArrayRef<std::string> Items) {
    return Items.empty() ? ""
                         : (" " + Name + "(" + join(Items, ", ") + ")").str();
  }

  std::vector<Remark> remedies() const {
    auto Remedy = [](const ir::Location &Where, StringRef Text,
                     const std::string &Rest) {
      return Remark{RemarkKind::Remedy,   Where, Text.str(), {}, {}, 0,
                    "#pragma acc " + Rest};
    };
    const ir::Location &Where = T.Report.Where;
    if (!T.Tried.End)
      return {
          Remedy(Where, "Add this above it",
                 "data" + clause("copy", Outputs) + clause("copyin", Inputs))};
    std::vector<std::string> Both = Outputs;
    append_range(Both, Inputs);
    return {Remedy(Where, "Add this above it",
                   "enter data" + clause("copyin", Both)),
            Remedy(*T.Tried.End, "Add this after the last loop",
                   "exit data" + clause("copyout", Outputs) +
                       clause("delete", Inputs))};
  }

  const Trial &T;
  const Options &Opts;
  const std::set<Line> &Regions;
  StringMap<frontend::Mention> Mentions;
  std::vector<std::string> Kept, Inputs, Outputs;
  std::set<Line> Users;
  std::vector<Remark> Caveats;
  bool HostTouchesSome = false;
};

/// Outer places come first, and leave the inner ones what they cannot hold.
void suggestData(const frontend::Unit &U, const Options &Opts,
                 std::vector<Trial> &Others, const std::set<Line> &Regions,
                 std::vector<report::Suggestion> &Into) {
  std::ranges::stable_sort(Others, {}, [](const Trial &T) {
    return std::pair(lineOf(T.Report.Where), !T.Tried.End);
  });
  std::vector<std::pair<const Trial *, StringSet<>>> Done;
  for (const Trial &T : Others) {
    if (!T.Tried.MovesData)
      continue;
    StringSet<> Held;
    for (const auto &[Outer, Names] : Done)
      if (Outer->Tried.Where.Function == T.Tried.Where.Function &&
          Outer->Tried.LastLine >= T.Tried.LastLine)
        Held.insert_range(Names.keys());
    if (auto Advice = DataAdviser(U, T, Opts, Regions).advise(Held)) {
      Into.push_back(std::move(*Advice));
      Done.emplace_back(&T, std::move(Held));
    }
  }
}

} // namespace

std::vector<report::Suggestion> advise(const frontend::Unit &U,
                                       const Options &Opts) {
  std::vector<Trial> Loops, Others;
  frontend::forEachCandidate(U, [&](const frontend::Candidate &C) {
    CompiledRegion Region = tryRegion(U, C.Where, Opts, C.End.has_value());
    Trial T = {C, std::move(Region.Report), std::move(Region.Summary)};
    bool Pays = pays(T);
    (Pays ? Loops : Others).push_back(std::move(T));
    return Pays;
  });
  // A region holds the loops of the functions that it calls.
  std::set<Line> Inner, Regions;
  for (const Trial &T : Loops) {
    std::set<Line> Own = loopsIn(T, false);
    Own.erase(lineOf(T.Report.Where));
    Inner.merge(Own);
  }
  std::vector<report::Suggestion> All;
  for (const Trial &T : Loops)
    if (Line Own = lineOf(T.Report.Where);
        !Inner.contains(Own) && Regions.insert(Own).second)
      All.push_back(suggestLoop(T));
  llvm::erase_if(Others, [&](const Trial &T) {
    return Inner.contains(lineOf(T.Report.Where));
  });
  suggestData(U, Opts, Others, Regions, All);
  return All;
}

} // namespace accc::tool
