//===- Preprocessing.cpp - Preprocessed output ----------------------------===//

#include "Preprocessing.h"

#include "Commands.h"
#include "Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace accc::tool {

/// Puts \p Directives, in order, in place of those in the file \p From.
static Error replaceDirectives(StringRef From, StringRef To,
                               ArrayRef<std::string> Directives) {
  auto Buffer = MemoryBuffer::getFile(From, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false,
                                      /*IsVolatile=*/true);
  if (!Buffer)
    return createFileError(From, Buffer.getError());
  auto IsDirective = [Pattern = Regex("^ *#pragma acc( |$)")](StringRef Line) {
    return Line.contains("#pragma") && Pattern.match(Line);
  };
  auto Lines = to_vector(split((*Buffer)->getBuffer(), '\n'));
  // Flags such as -dM print something else.
  if (static_cast<size_t>(count_if(Lines, std::cref(IsDirective))) ==
      Directives.size())
    for (StringRef &Line : Lines)
      if (IsDirective(Line))
        Line = Directives.consume_front();
  return writeFile(To, join(Lines, "\n"));
}

Expected<int> preprocess(const Options &Opts) {
  SmallString<128> Scratch;
  if (std::error_code Fault =
          sys::fs::createTemporaryFile("accc", "i", Scratch))
    return createFileError("a temporary file", Fault);
  FileRemover Remover(Scratch);

  std::vector<std::string> Directives;
  for (const HostArgument &Arg : Opts.Host)
    if (Arg.Kind == HostArgument::Source &&
        sys::fs::is_regular_file(Arg.Words[0]))
      append_range(
          Directives,
          frontend::survey(readingCommand(Opts, Arg), Scratch).Directives);
  bool ToStream = Opts.Output == "-";
  if (Directives.empty())
    return runHostCompiler(Opts);
  std::ignore = sys::fs::remove(Scratch);
  Expected<int> Status = runHostCompiler(Opts, ToStream ? Scratch.str() : "");
  if (!Status || (!ToStream && !sys::fs::is_regular_file(Opts.Output)))
    return Status;
  if (Error Fault =
          replaceDirectives(ToStream ? Scratch.str() : StringRef(Opts.Output),
                            Opts.Output, Directives))
    return Fault;
  return Status;
}

} // namespace accc::tool
