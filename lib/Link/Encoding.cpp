//===- Encoding.cpp - Raw IR and modules as bytes -------------------------===//
//
// A number is written in decimal, and a string or a list after its length. A
// variable, an array or an expression is written where it is first used, and is
// a number after that. A message is its id and its arguments. One list of each
// type's fields serves both directions.
//
//===----------------------------------------------------------------------===//

#include "Link/Encoding.h"

#include "IR/Intrinsics.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/bit.h"

#include <map>

using namespace llvm;
using namespace accc::ir;

namespace accc::link {
namespace {

/// Its number is raised whenever a list of fields or an enumeration changes,
/// or the id or the arguments of an obstacle's message.
/// Hints are left out: declared rows, and what else is known of a Capture.
constexpr StringRef Magic = "accc module 5\n";

// clang-format off
void fields(auto &IO, Location &X) { IO(X.File, X.Line, X.Column); }
void fields(auto &IO, Remark &X) { IO(X.Where, X.Says, X.Details); }
void fields(auto &IO, Var &X) { IO(X.Name, X.Ty); }
void fields(auto &IO, Array &X) { IO(X.Name, X.Kind, X.Bytes, X.ElementBytes, X.Contents); }
void fields(auto &IO, Expr &X) {
  IO(X.Kind, X.Ty, X.Ops, X.Int, X.Float, X.Variable, X.Memory, X.Callee, X.Line, X.Spelling, X.PointeeBytes);
}
void fields(auto &IO, ReductionClause &X) { IO(X.Operator, X.Variable, X.Memory, X.Address); }
void fields(auto &IO, LoopHints &X) {
  IO(X.Independent, X.Seq, X.Gang, X.Worker, X.Vector, X.Host, X.Kernel, X.Short, X.GangWidth,
     X.VectorWidth, X.SeqWidth,  X.Unroll, X.Tile, X.Reductions, X.Cached);
}
void fields(auto &IO, Declare &X) { IO(X.Variable, X.Memory); }
void fields(auto &IO, Assign &X) { IO(X.Target, X.Value); }
void fields(auto &IO, Store &X) { IO(X.Place, X.Value); }
void fields(auto &IO, Atomic &X) { IO(X.Place, X.Old, X.Value); }
void fields(auto &IO, If &X) { IO(X.Condition, X.Then, X.Else); }
void fields(auto &IO, For &X) { IO(X.Counter, X.Begin, X.End, X.Stmts, X.Hints); }
void fields(auto &IO, While &X) { IO(X.Condition, X.Stmts, X.Hints); }
void fields(auto &IO, Block &X) { IO.label(X.Label); IO(X.Stmts); }
void fields(auto &IO, Leave &X) { IO.label(X.Label); }
void fields(auto &IO, Trap &X) { IO(X.Kind, X.Why); }
void fields(auto &IO, Obstacle &X) { IO(X.Why); }
void fields(auto &IO, Effect &X) { IO(X.Callee, X.Args, X.Text); }
void fields(auto &IO, Sort &X) { IO(X.Index, X.Count, X.Key, X.Descends); }
void fields(auto &IO, Stmt &X) { IO(X.Node, X.Where); }
void fields(auto &IO, Capture &X) { IO(X.Kind, X.Text, X.AtFileScope, X.HostCopy, X.Bytes, X.Name); }
void fields(auto &IO, StatedTransfer &X) { IO(X.Clause, X.Name, X.Text, X.Inclusive); }
void fields(auto &IO, Region &X) {
  IO(X.Kind, X.Where, X.Function, X.Captures, X.Stmts, X.Transfers, X.VectorLength);
}
void fields(auto &IO, Fragment &X) {
  IO(X.Symbol, X.HostFunction, X.Kinds, X.Globals, X.Code, X.Calls, X.Otherwise, X.SaidOtherwise, X.ImpliedBy,
     X.StandsInFor, X.HasSureLoops, X.MaySplit, X.LoopWithProgress, X.SharedLoops);
}
void fields(auto &IO, Flags &X) {
  IO(X.FuseMultiplyAdd, X.ReorderFloats, X.SafePointers, X.RequireOffload, X.ReportDetail, X.Approximate);
}
void fields(auto &IO, Module &X) { IO(X.CompiledWith, X.Digest, X.Regions, X.Routines); }
// clang-format on

template <typename T>
concept Number = std::is_integral_v<T> || std::is_enum_v<T>;

class Writer {
public:
  void operator()(const auto &...Values) { (write(Values), ...); }
  void label(unsigned Label) { write(Label); }

  std::string Bytes;

private:
  template <Number T> void write(const T &Value) {
    Bytes += std::to_string(static_cast<int64_t>(Value)) + ' ';
  }
  void write(const double &Value) { write(bit_cast<int64_t>(Value)); }
  void write(const std::string &Text) {
    write(Text.size());
    Bytes += Text;
  }
  template <typename T> void write(const std::vector<T> &List) {
    write(List.size());
    for (const T &Element : List)
      write(Element);
  }
  template <typename... Ts> void write(const std::variant<Ts...> &Choice) {
    write(Choice.index());
    std::visit(*this, Choice);
  }
  void write(const Message &Said) {
    write(Said ? Said.row().Id.str() : "");
    write(Said.arguments());
  }
  void write(const Intrinsic &Callee) { write(rowOf(Callee).Name.str()); }
  void write(const ExprRef &E) { write(E.get()); }
  template <typename T> void write(const T *const &Shared) {
    auto [Entry, IsNew] = Numbers.try_emplace(Shared, Numbers.size());
    write(Entry->second);
    if (IsNew)
      write(*Shared);
  }
  template <typename T> void write(const T &Record) {
    fields(*this, const_cast<T &>(Record));
  }

  DenseMap<const void *, size_t> Numbers = {{nullptr, 0}};
};

class Reader {
public:
  explicit Reader(StringRef Bytes) : Rest(Bytes) {}

  void operator()(auto &...Values) { (read(Values), ...); }
  void label(unsigned &Label) {
    read(Label);
    auto [Entry, IsNew] = Labels.try_emplace(Label);
    if (IsNew)
      Entry->second = Names->makeLabel();
    Label = Entry->second;
  }

  StringRef Rest;
  bool Failed = false;
  Symbols *Names = nullptr;
  /// The expressions that are captures, which are not shared yet.
  std::vector<Expr *> Captures;

private:
  template <Number T> void read(T &Value) {
    int64_t Parsed = 0;
    Failed =
        Failed || Rest.consumeInteger(10, Parsed) || !Rest.consume_front(" ");
    Value = static_cast<T>(Failed ? 0 : Parsed);
  }
  size_t readSize() {
    size_t Size = 0;
    read(Size);
    Failed |= Size > Rest.size();
    return Failed ? 0 : Size;
  }
  void read(double &Value) {
    int64_t Bits = 0;
    read(Bits);
    Value = bit_cast<double>(Bits);
  }
  void read(std::string &Text) {
    size_t Size = readSize();
    Text = Rest.take_front(Size);
    Rest = Rest.drop_front(Size);
  }
  template <typename T> void read(std::vector<T> &List) {
    List.resize(readSize());
    for (T &Element : List)
      read(Element);
  }
  template <typename... Ts> void read(std::variant<Ts...> &Choice) {
    size_t Index = 0;
    read(Index);
    Failed |= Index >= sizeof...(Ts);
    ((Index-- == 0 ? read(Choice.template emplace<Ts>()) : void()), ...);
  }

  void read(Intrinsic &Callee) {
    std::string Name;
    read(Name);
    std::optional<Intrinsic> Found = findIntrinsic(Name);
    Failed |= !Found;
    Callee = Found.value_or(Intrinsic::None);
  }
  void read(Message &Said) {
    std::string Id;
    std::vector<Message::Argument> Arguments;
    (*this)(Id, Arguments);
    if (Id.empty())
      return;
    Said = Message::restore(Id, std::move(Arguments));
    Failed |= !Said;
  }

  template <typename Pointer>
  void readShared(Pointer &Shared, std::map<size_t, Pointer> &Known,
                  auto Make) {
    size_t Id = 0;
    read(Id);
    if (Id == 0)
      return;
    auto [Entry, IsNew] = Known.try_emplace(Id);
    if (IsNew) {
      auto Made = Make();
      read(*Made);
      Entry->second = Made;
    }
    Shared = Entry->second;
  }
  void read(const Var *&V) {
    readShared(V, Vars, [&] { return Names->makeVar("", Type::I32); });
  }
  void read(const Array *&A) {
    readShared(A, Arrays,
               [&] { return Names->makeArray("", Storage::Private); });
  }
  void read(ExprRef &E) {
    readShared(E, Exprs, [] { return std::make_shared<Expr>(); });
  }
  void read(Expr &E) {
    fields(*this, E);
    if (E.Kind == Op::Capture)
      Captures.push_back(&E);
  }
  template <typename T> void read(T &Record) { fields(*this, Record); }

  std::map<unsigned, unsigned> Labels;
  std::map<size_t, const Var *> Vars;
  std::map<size_t, const Array *> Arrays;
  std::map<size_t, ExprRef> Exprs;
};

} // namespace

std::string encode(const Region &R) {
  Writer Out;
  Out(R);
  return std::move(Out.Bytes);
}

std::optional<Region> decode(StringRef Code, Symbols &Names,
                             CaptureNumbering Number) {
  Reader In(Code);
  In.Names = &Names;
  Region R;
  In(R);
  if (In.Failed)
    return std::nullopt;
  std::vector<int64_t> Numbers;
  Numbers.reserve(R.Captures.size());
  for (const Capture &C : R.Captures)
    Numbers.push_back(Number(Numbers.size(), C));
  for (Expr *Use : In.Captures) {
    if (static_cast<size_t>(Use->Int) >= Numbers.size())
      return std::nullopt;
    Use->Int = Numbers[Use->Int];
  }
  return R;
}

std::string encode(const Module &M) {
  Writer Out;
  Out(M);
  return Magic.str() + Out.Bytes;
}

bool decode(StringRef Section, std::vector<Module> &Modules) {
  while (!(Section = Section.ltrim('\0')).empty()) {
    if (!Section.consume_front(Magic))
      return false;
    Reader In(Section);
    Module M;
    In(M);
    if (In.Failed)
      return false;
    Modules.push_back(std::move(M));
    Section = In.Rest;
  }
  return true;
}

} // namespace accc::link
