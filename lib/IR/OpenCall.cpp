//===- OpenCall.cpp - A call whose targets other files may have -----------===//

#include "IR/OpenCall.h"

#include "IR/Edit.h"
#include "IR/Messages.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace accc::ir {

constexpr StringRef VirtualMark = "?virtual", PointerMark = "?pointer";

std::string OpenCall::text() const {
  return join_items('\n', IsVirtual ? VirtualMark : PointerMark, Key, Name,
                    Class, join(Covered, "\t"), join(Targets, "\t"));
}

std::optional<OpenCall> OpenCall::parse(StringRef Text) {
  SmallVector<StringRef> Fields;
  Text.split(Fields, '\n');
  if (Fields.size() != 6)
    return std::nullopt;
  auto List = [](StringRef Joined) {
    SmallVector<StringRef> Items;
    SplitString(Joined, Items, "\t");
    return std::vector<std::string>(Items.begin(), Items.end());
  };
  return OpenCall{Fields[0] == VirtualMark, Fields[1].str(), Fields[2].str(),
                  Fields[3].str(),          List(Fields[4]), List(Fields[5])};
}

Stmt OpenCall::close(const Location &Where) const {
  if (!Targets.empty())
    return {Trap{Trap::Rare, msg::OtherTarget(listOfNames(Targets))}, Where};
  return IsVirtual ? obstacle(Where, msg::CallTo(Name), msg::Virtual(Name),
                              msg::LinkTargets())
                   : obstacle(Where, msg::CallThroughPointer(Name),
                              msg::NoFunctionOfType(), msg::CallByName());
}

std::string listOfNames(ArrayRef<std::string> Names) {
  std::vector<std::string> Quoted;
  for (const std::string &Name : Names)
    if (!is_contained(Quoted, "'" + Name + "'"))
      Quoted.push_back("'" + Name + "'");
  return Quoted.size() == 1 ? Quoted.back()
                            : join(ArrayRef(Quoted).drop_back(), ", ") +
                                  " or " + Quoted.back();
}

} // namespace accc::ir
