//===- Message.h - A row of Messages.def, with its arguments ----*- C++ -*-===//
//
// Code that makes or tests for a certain message includes Messages.h. The rest
// needs only this, and so is not compiled again when the table grows.
//
//===----------------------------------------------------------------------===//

#ifndef ACCC_IR_MESSAGE_H
#define ACCC_IR_MESSAGE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <variant>
#include <vector>

namespace accc::ir {

enum class RemarkKind {
  Transfer, ///< "Generating copyin(b[0:n])"
  Test,     ///< A fact that is checked at launch.
  Verdict,  ///< "Loop is parallelizable"
  Refusal,  ///< Why something stays sequential; all that -Mneginfo prints.
  Kernel,   ///< "Accelerator kernel generated", with its loops as details.
  Schedule, ///< A mapping, tile, reduction or transformation.
  Cause,    ///< Under a refusal: an access or call that is in the way.
  Remedy,   ///< Under a refusal: the change that would lift it.
  Warning,  ///< Printed even when no report was asked for.
  Phrase,   ///< No remark, but an argument of one.
};

enum MessageTrait : unsigned {
  /// It judges the loop at its place, whatever else it names.
  AtLoop = 1,
  /// Its first cause or remedy that names an entry of the manual decides its.
  General = 2,
};

/// In the order of Message::Argument.
enum class ArgumentType { Number, Text, Phrase };

/// A row of Messages.def. Its address is its identity.
struct MessageRow {
  llvm::StringRef Id;
  RemarkKind Kind;
  unsigned Traits;
  llvm::StringRef Entry;
  llvm::StringRef Format;
  llvm::ArrayRef<ArgumentType> Types;
};

template <ArgumentType... Signature> struct TypedRow;

/// Made by calling a row, as in `msg::CallTo(Name)`.
class Message {
public:
  using Argument = std::variant<int64_t, std::string, Message>;

  /// No message; its text is empty.
  Message() = default;
  /// For a message that was stored: none, unless the table has such a row.
  static Message restore(llvm::StringRef Id, std::vector<Argument> Arguments);

  explicit operator bool() const { return Row; }
  bool operator==(const Message &Other) const;
  bool is(const MessageRow &Wanted) const { return Row == &Wanted; }
  bool has(MessageTrait Trait) const { return Row->Traits & Trait; }

  const MessageRow &row() const { return *Row; }
  const std::vector<Argument> &arguments() const { return Arguments; }
  /// For people. Code asks `is`, or the row's `match`.
  std::string text() const;

private:
  template <ArgumentType...> friend struct TypedRow;
  Message(const MessageRow &Row, std::vector<Argument> Arguments);

  const MessageRow *Row = nullptr;
  std::vector<Argument> Arguments;
};

} // namespace accc::ir

#endif // ACCC_IR_MESSAGE_H
