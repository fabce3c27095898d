//===- Messages.h - The rows of Messages.def, by name -----------*- C++ -*-===//
//
//   Message Note = msg::CachedBlock(16, 64, "a");
//   if (auto Block = msg::CachedBlock.match(Note))
//     auto [Rows, Columns, Name] = *Block;
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_MESSAGES_H
#define ACCC_IR_MESSAGES_H

#include "IR/Message.h"

#include <array>
#include <optional>
#include <tuple>

namespace accc::ir {

/// A row whose arguments the C++ compiler checks.
template <ArgumentType... Signature> struct TypedRow : MessageRow {
  template <ArgumentType T>
  using Stored = std::variant_alternative_t<size_t(T), Message::Argument>;
  template <ArgumentType T>
  using Passed = std::conditional_t<T == ArgumentType::Text, llvm::StringRef,
                                    const Stored<T> &>;
  using Values = std::tuple<Stored<Signature>...>;

  static constexpr std::array<ArgumentType, sizeof...(Signature)> TypeList = {
      Signature...};

  Message operator()(Passed<Signature>... Arguments) const {
    return {*this, {Message::Argument(Stored<Signature>(Arguments))...}};
  }

  /// The arguments of \p Said, if it is of this row.
  std::optional<Values> match(const Message &Said) const {
    if (!Said.is(*this))
      return std::nullopt;
    auto Next = Said.arguments().begin();
    return Values{std::get<Stored<Signature>>(*Next++)...};
  }
};

} // namespace accc::ir

namespace accc::msg {

using enum ir::ArgumentType;

// The table without its strings, so that a change of words compiles one file.
#define MESSAGE(Id, Kind, Entry, Format, ...)                                  \
  extern const ir::TypedRow<__VA_ARGS__> Id;
#include "MessageSignatures.inc"

} // namespace accc::msg

#endif // ACCC_IR_MESSAGES_H
