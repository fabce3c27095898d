//===- Names.cpp - Identifiers and literals for generated code ------------===//

#include "CodeGen/Names.h"

#include "IR/Intrinsics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/raw_ostream.h"

namespace accc::codegen {

static bool isReserved(llvm::StringRef Name) {
  static const llvm::Regex Words(
      "^(alignas|alignof|and|and_eq|asm|auto|bitand|bitor|break|case|catch|"
      "class|"
      "compl|complex|concept|const|constant|consteval|constexpr|constinit|"
      "continue|"
      "decltype|default|delete|do|else|enum|explicit|export|extern|false|for|"
      "friend|"
      "generic|global|goto|if|imaginary|inline|kernel|linux|local|mutable|"
      "namespace|new|"
      "noexcept|not|not_eq|nullptr|operator|or|or_eq|pipe|private|protected|"
      "public|"
      "read_only|read_write|register|requires|restrict|return|signed|sizeof|"
      "static|"
      "struct|switch|template|this|thread_local|throw|true|try|typedef|typeid|"
      "typename|"
      "typeof|typeof_unqual|uniform|union|unix|unsigned|using|vec_step|virtual|"
      "void|"
      "volatile|while|write_only|xor|xor_eq|static_assert|.*_cast|co_.*|.*_t|"
      // Types, with their vectors and matrices.
      "(bool|u?char|u?short|u?int|u?long|half|float|double|quad)[0-9x]*|"
      // What generated code calls, and the launcher's own variables.
      "min|max|clz|popcount|printf|barrier|upsample|mul_hi|native_.*|"
      "v(load|store).*|"
      "(as|get|atom|atomic|accc|cl)_.*|"
      "region|captures|arrays|grid|args|cost|"
      // Macros of OpenCL C, and of CUDA.
      "cuda[A-Z].*|NULL|NAN|INFINITY|MAXFLOAT|PYTHON|LLVM.*|[A-Z][A-Z0-9]*_[A-"
      "Z0-9_]+)$");
  // The test is slow, and all kernels have much the same names.
  thread_local llvm::StringMap<bool> Answers;
  auto [Entry, IsNew] = Answers.try_emplace(Name);
  if (IsNew)
    Entry->second = Words.match(Name) || ir::findMathFunction(Name);
  return Entry->second;
}

std::string Names::fresh(llvm::StringRef Name) {
  std::string Stem;
  for (char C : Name)
    if (llvm::isAlnum(C))
      Stem += C;
    else if (!Stem.empty() && Stem.back() != '_')
      Stem += '_';
  Stem = llvm::StringRef(Stem).rtrim('_').str();
  if (Stem.empty() || llvm::isDigit(Stem.front()))
    Stem = "t" + Stem;
  if (isReserved(Stem))
    Stem = "my_" + Stem + "_";
  std::string Candidate = Stem;
  unsigned &Number = Numbers.try_emplace(Stem, 1).first->second;
  while (!Taken.insert(Candidate).second)
    Candidate =
        Stem + (Stem.back() == '_' ? "" : "_") + std::to_string(++Number);
  return Candidate;
}

const std::string &Names::of(const void *Object, llvm::StringRef Name) {
  std::string &Identifier = Given[Object];
  if (Identifier.empty())
    Identifier = fresh(Name);
  return Identifier;
}

std::string quoted(llvm::StringRef Text) {
  std::string Escaped, Literal = "\"";
  llvm::raw_string_ostream(Escaped).write_escaped(Text);
  // Two question marks could start a trigraph.
  for (char C : Escaped)
    Literal += C == '?' && Literal.back() == '?' ? std::string("\\?")
                                                 : std::string(1, C);
  return Literal + '"';
}

std::string joinFlags(llvm::ArrayRef<std::pair<bool, const char *>> All) {
  std::vector<llvm::StringRef> Flags;
  for (auto [Applies, Flag] : All)
    if (Applies)
      Flags.emplace_back(Flag);
  return Flags.empty() ? "0" : llvm::join(Flags, " | ");
}

} // namespace accc::codegen
