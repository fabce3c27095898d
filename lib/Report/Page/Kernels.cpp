//===- Kernels.cpp - The kernels that stand beside a loop -----------------===//

#include "IR/Messages.h"
#include "Report/Manual.h"
#include "Report/Page/Figures.h"
#include "Report/Page/Sections.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using accc::ir::KernelText;
using accc::ir::Remark;

namespace accc::report::page {
namespace {

std::vector<const KernelText *> kernelsIn(const ir::ProgramText &Program,
                                          const KernelGroup &Group) {
  std::vector<const KernelText *> Kernels;
  for (const KernelText &Kernel : Program.Kernels)
    if (Group.First <= Kernel.Line && Kernel.Line <= Group.Last)
      Kernels.push_back(&Kernel);
  return Kernels;
}

std::string coloured(StringRef Code) {
  SourceFile File(Code);
  std::string Html = "<pre>";
  for (unsigned Number = 1; Number <= File.lineCount(); ++Number)
    Html += highlight(File, Number) + "\n";
  return Html + "</pre>";
}

/// The parameters, and the pointers made from them, are folded away.
void printCode(const KernelText &Kernel, raw_ostream &Out) {
  Out << formatv("<div class=\"code\"><details><summary>__kernel void {0}(…) "
                 "{{</summary>{1}</details>{2}</div>\n",
                 escape(Kernel.Name), coloured(Kernel.Head),
                 coloured(Kernel.Body));
}

void printSchedule(const Remark &Kernel, raw_ostream &Out) {
  Out << "<dl>";
  for (const Remark &Detail : Kernel.Details) {
    const ManualEntry *Entry = entryOf(Detail);
    auto Loop = msg::Mapped.match(Detail.Says);
    Out << formatv("<dt>{0}<dd title=\"{1}\">{2}",
                   Loop ? "line " + utostr(Detail.Where.Line) : "",
                   Entry ? escape(Entry->Explanation) : "",
                   Loop ? "<code>" + escape(std::get<0>(*Loop).text()) +
                              "</code>"
                        : prose(Detail.text()));
  }
  Out << "</dl>\n";
  drawTiles(Kernel, Out);
}

} // namespace

std::vector<KernelGroup> groupKernels(const RegionReport &Region,
                                      Sources &Files) {
  std::vector<KernelGroup> Apart, Groups;
  for (const Remark &R : Region.Remarks) {
    if (R.kind() != ir::RemarkKind::Kernel)
      continue;
    const SourceFile &File = Files.of(R.Where);
    KernelGroup Own = {R.Where.File, R.Where.Line, R.Where.Line, {&R}};
    for (const Remark &Loop : R.Details)
      if (unsigned Last = File.lastLineOf(Loop.Where);
          Loop.Where.File == Own.File && Loop.Where.Line <= R.Where.Line &&
          R.Where.Line <= Last) {
        Own.First = std::min(Own.First, Loop.Where.Line);
        Own.Last = std::max(Own.Last, Last);
      }
    Apart.push_back(Own);
  }
  std::ranges::stable_sort(Apart, {}, [](const KernelGroup &G) {
    return std::tie(G.File, G.First);
  });
  for (const KernelGroup &Next : Apart) {
    if (Groups.empty() || Groups.back().File != Next.File ||
        Groups.back().Last < Next.First) {
      Groups.push_back(Next);
      continue;
    }
    KernelGroup &Open = Groups.back();
    Open.Last = std::max(Open.Last, Next.Last);
    if (none_of(Open.Kernels, [&](const Remark *Old) {
          return sayTheSame(*Old, *Next.Kernels.front());
        }))
      Open.Kernels.push_back(Next.Kernels.front());
  }
  return Groups;
}

void printKernels(const RegionReport &Region, const KernelGroup &Group,
                  ArrayRef<const Event *> Events, raw_ostream &Out) {
  std::vector<const KernelText *> ForGpu = kernelsIn(Region.Gpu, Group),
                                  ForCpu = kernelsIn(Region.Cpu, Group);
  StringSet<> Names;
  for (const KernelText *Code : concat<const KernelText *>(ForGpu, ForCpu))
    Names.insert(Code->Name);
  Total Sum;
  for (const Event *E : Events)
    if (E->What == Activity::Kernel && Names.contains(E->Name))
      Sum.add(*E);
  Out << "<div class=\"schedule\">";
  if (Sum.Count)
    Out << formatv("<p class=\"measured\">{0}, {1}{2}</p>",
                   countText(Sum.Count, "launch", "launches"),
                   timeText(Sum.Seconds), ratesText(Sum));
  for (const Remark *Kernel : Group.Kernels) {
    Out << "<h4>" << escape(Kernel->text()) << "</h4>";
    printSchedule(*Kernel, Out);
  }
  Out << "</div><aside class=\"kernel\">";
  if (!ForGpu.empty())
    printCode(*ForGpu.front(), Out);
  for (auto [Title, Kernels] :
       {std::pair("More kernels for GPUs",
                  ArrayRef(ForGpu).drop_front(!ForGpu.empty())),
        {"For CPUs", ForCpu}}) {
    if (Kernels.empty())
      continue;
    Out << "<details><summary>" << Title << "</summary>";
    for (const KernelText *Code : Kernels)
      printCode(*Code, Out);
    Out << "</details>";
  }
  Out << "</aside>\n";
}

void printPrograms(const RegionReport &Region, raw_ostream &Out) {
  if (!Region.Gpu.Kernels.empty())
    Out << "<details><summary>The whole program for GPUs</summary><pre>"
        << escape(Region.Gpu.whole()) << "</pre></details>\n";
}

} // namespace accc::report::page
