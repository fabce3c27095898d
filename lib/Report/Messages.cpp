//===- Messages.cpp - The manual's entry for a remark ---------------------===//

#include "Report/Messages.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accc::report {

constexpr StringRef Manual =
#include "messages.md.inc"
    ;

/// An entry is a heading, a block of forms with details indented, and prose.
static Message readEntry(StringRef Text) {
  auto [Title, Body] = Text.split("\n\n```text\n");
  auto [Forms, Prose] = Body.split("\n```\n\n");
  Message Entry = {Title, Title.lower(),
                   Prose.split("\n\n").first.trim().str()};
  llvm::replace(Entry.Id, ' ', '-');
  llvm::replace(Entry.Explanation, '\n', ' ');
  for (StringRef Form : split(Forms, '\n')) {
    bool IsDetail = Form.consume_front("  ");
    Form.consume_front("→ ");
    (IsDetail ? Entry.DetailForms : Entry.Forms).push_back(Form);
  }
  return Entry;
}

/// The length of the longest of \p Forms that \p Text has, or 0.
static size_t fit(ArrayRef<StringRef> Forms, StringRef Text) {
  size_t Best = 0;
  for (StringRef Form : Forms) {
    SmallVector<StringRef> Parts;
    Form.split(Parts, "…");
    StringRef Rest = Text;
    bool Fits = Rest.consume_front(Parts.front()) &&
                (Parts.size() == 1 ? Rest.empty()
                                   : Rest.consume_back(Parts.pop_back_val()));
    for (StringRef Part : drop_begin(Parts)) {
      size_t At = Rest.find(Part);
      Fits &= At != StringRef::npos;
      Rest = Rest.substr(At).substr(Part.size());
    }
    Best = std::max(Best, Fits ? Form.size() : 0);
  }
  return Best;
}

const Message *messageOf(const ir::Remark &R) {
  static const std::vector<Message> Entries = [] {
    std::vector<Message> All;
    for (StringRef Text : drop_begin(split(Manual, "\n### ")))
      All.push_back(readEntry(Text));
    return All;
  }();
  // Messages of one form differ in their details. Of equals, the first wins.
  const Message *Best = nullptr;
  std::pair<size_t, size_t> BestFit;
  for (const Message &Entry : Entries) {
    std::pair<size_t, size_t> Fit = {fit(Entry.Forms, R.Text), 0};
    if (!Fit.first)
      continue;
    for (const ir::Remark &Detail : R.Details)
      Fit.second += fit(Entry.DetailForms, Detail.Text);
    if (Fit > BestFit) {
      Best = &Entry;
      BestFit = Fit;
    }
  }
  return Best;
}

} // namespace accc::report
