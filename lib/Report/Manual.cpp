//===- Manual.cpp - The manual's entry for a remark -----------------------===//

#include "Report/Manual.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using accc::ir::RemarkKind;

namespace accc::report {

constexpr StringRef Manual =
#include "messages.md.inc"
    ;

/// An entry is a heading, a block of messages, and prose.
static ManualEntry readEntry(StringRef Text) {
  auto [Title, Body] = Text.split("\n\n```text\n");
  StringRef Prose = Body.split("\n```\n\n").second;
  ManualEntry Entry = {Title, Title.lower(),
                       Prose.split("\n\n").first.trim().str()};
  llvm::replace(Entry.Id, ' ', '-');
  llvm::replace(Entry.Explanation, '\n', ' ');
  return Entry;
}

static bool isCauseOrRemedy(const ir::Remark &R) {
  return R.kind() == RemarkKind::Cause || R.kind() == RemarkKind::Remedy;
}

static StringRef anchorOf(const ir::Remark &R) {
  if (R.Says.has(ir::General))
    for (const ir::Remark &Detail : R.Details)
      if (isCauseOrRemedy(Detail) && !Detail.Says.row().Entry.empty())
        return Detail.Says.row().Entry;
  StringRef Anchor = R.Says.row().Entry;
  for (const ir::Message::Argument &Value : R.Says.arguments())
    if (const auto *Phrase = std::get_if<ir::Message>(&Value);
        Phrase && Anchor.empty())
      Anchor = Phrase->row().Entry;
  return Anchor;
}

const ManualEntry *entryOf(const ir::Remark &R) {
  static const StringMap<ManualEntry> Entries = [] {
    StringMap<ManualEntry> All;
    for (StringRef Text : drop_begin(split(Manual, "\n### "))) {
      ManualEntry Entry = readEntry(Text);
      All.try_emplace(Entry.Id, Entry);
    }
    return All;
  }();
  auto Found = isCauseOrRemedy(R) ? Entries.end() : Entries.find(anchorOf(R));
  return Found == Entries.end() ? nullptr : &Found->second;
}

} // namespace accc::report
