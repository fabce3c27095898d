//===- Recipe.cpp - How an object file was made ---------------------------===//
//
//   a block's header | the fields, each ended by a zero | their size | Magic
//
// ELF's readers never look there. Those of bitcode skip a block that they do
// not know.
//
//===----------------------------------------------------------------------===//

#include "Link/Recipe.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace accc::link {

constexpr StringRef Magic = "accc recipe 1\n\n\n";
constexpr size_t WordBytes = 4;
static_assert(Magic.size() % WordBytes == 0);
/// ENTER_SUBBLOCK in 2 bits, the block's id in 8, and the width of its
/// abbreviations.
constexpr uint32_t BlockHeader = 1 | 127 << 2 | 2 << 10;

static std::string word(uint32_t Value) {
  std::string Bytes(WordBytes, 0);
  support::endian::write32le(Bytes.data(), Value);
  return Bytes;
}

std::string trailerFor(StringRef Object, const Recipe &Made) {
  file_magic Kind = identify_magic(Object);
  if (Kind != file_magic::elf_relocatable && Kind != file_magic::bitcode)
    return "";
  std::vector<std::string> Fields = {Made.Folder, utostr(Made.Restrict),
                                     utostr(Made.Digest)};
  append_range(Fields, Made.Command);
  std::string Text = join(Fields, StringRef("\0", 1));
  Text.resize(alignTo(Text.size(), WordBytes));
  Text += word(Text.size()) + Magic.str();
  return word(BlockHeader) + word(Text.size() / WordBytes) + Text;
}

std::optional<Recipe> recipeOf(StringRef Object) {
  if (!Object.consume_back(Magic) || Object.size() < WordBytes)
    return std::nullopt;
  size_t Size = support::endian::read32le(Object.take_back(WordBytes).data());
  SmallVector<StringRef> Fields;
  Object.drop_back(WordBytes).take_back(Size).rtrim('\0').split(Fields, '\0');
  Recipe Made;
  if (Fields.size() < 5 || !to_integer(Fields[2], Made.Digest))
    return std::nullopt;
  Made.Folder = Fields[0];
  Made.Restrict = Fields[1] == "1";
  for (StringRef Word : drop_begin(Fields, 3))
    Made.Command.emplace_back(Word);
  return Made;
}

} // namespace accc::link
