//===- Messages.cpp - The table of messages, and their text ---------------===//

#include "IR/Messages.h"

#include "llvm/ADT/STLExtras.h"

#include <string_view>

using namespace accc::ir;
using llvm::StringRef;

namespace accc {
namespace {

/// The second column of the table.
struct Role {
  RemarkKind Kind;
  unsigned Traits = 0;

  constexpr Role(RemarkKind Kind) : Kind(Kind) {}
};

constexpr Role operator|(Role Left, MessageTrait Trait) {
  Left.Traits |= Trait;
  return Left;
}
constexpr Role operator|(RemarkKind Kind, MessageTrait Trait) {
  return Role(Kind) | Trait;
}

/// Whether \p Format names each of the arguments, and no other.
template <size_t Count>
constexpr bool fits(std::string_view Format,
                    const std::array<ArgumentType, Count> &Types) {
  unsigned Named = 0;
  for (size_t At = 0; (At = Format.find('{', At)) != Format.npos;) {
    size_t Index = Format[++At] - '0';
    std::string_view Rest = Format.substr(At + 1);
    if (Index >= Count ||
        !(Rest.starts_with('}') ||
          (Rest.starts_with(":s}") && Types[Index] == ArgumentType::Number)))
      return false;
    Named |= 1U << Index;
  }
  return Named == (1U << Count) - 1;
}

} // namespace

#define MESSAGE(Id, Kinds, Entry, Format, ...)                                 \
  constexpr decltype(msg::Id) msg::Id = [] {                                   \
    using enum RemarkKind;                                                     \
    using Row = decltype(msg::Id);                                             \
    static_assert(fits(Format, Row::TypeList));                                \
    Role Of(Kinds);                                                            \
    return Row{{#Id, Of.Kind, Of.Traits, Entry, Format, Row::TypeList}};       \
  }();
#include "IR/Messages.def"

constexpr const MessageRow *Table[] = {
#define MESSAGE(Id, ...) &msg::Id,
#include "IR/Messages.def"
};

Message::Message(const MessageRow &Row, std::vector<Argument> Arguments)
    : Row(&Row), Arguments(std::move(Arguments)) {}

Message Message::restore(StringRef Id, std::vector<Argument> Arguments) {
  auto HasType = [](const Argument &Value, ArgumentType Type) {
    return Value.index() == size_t(Type);
  };
  for (const MessageRow *Row : Table)
    if (Row->Id == Id && std::ranges::equal(Arguments, Row->Types, HasType))
      return {*Row, std::move(Arguments)};
  return {};
}

bool Message::operator==(const Message &Other) const {
  return Row == Other.Row && Arguments == Other.Arguments;
}

std::string Message::text() const {
  std::string Result;
  for (StringRef Rest = Row ? Row->Format : ""; !Rest.empty();) {
    auto [Literal, After] = Rest.split('{');
    Result += Literal;
    if (After.empty())
      break;
    const Argument &Value = Arguments[After[0] - '0'];
    if (After[1] == ':')
      Result += std::get<int64_t>(Value) == 1 ? "" : "s";
    else if (const auto *Number = std::get_if<int64_t>(&Value))
      Result += std::to_string(*Number);
    else if (const auto *Phrase = std::get_if<Message>(&Value))
      Result += Phrase->text();
    else
      Result += std::get<std::string>(Value);
    Rest = After.split('}').second;
  }
  return Result;
}

} // namespace accc
