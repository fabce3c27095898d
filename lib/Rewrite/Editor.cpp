//===- Editor.cpp - Editing source by its tokens --------------------------===//

#include "Rewrite/Editor.h"

#include "Frontend/DeviceTests.h"
#include "Rewrite/Text.h"

#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace llvm;

namespace accc::rewrite {
namespace {

std::string includeByFullPath(StringRef Name) {
  std::string Path =
      sys::path::is_absolute(Name) ? "" : workingDirectoryPrefix();
  Path += Name;
  return StringRef(Path).contains('"') ? "#include <" + Path + ">"
                                       : "#include \"" + Path + "\"";
}

} // namespace

std::string workingDirectoryPrefix() {
  SmallString<128> Path;
  if (sys::fs::current_path(Path))
    return "/./";
  return (Path + "/./").str();
}

Editor::Editor(const frontend::Unit &U, StringRef Stem)
    : U(U), Log(U.Log), SM(U.PP.getSourceManager()), Stem(Stem) {
  // These were edited before they were read.
  for (FileID File : frontend::filesWithDeviceTests(U.PP))
    FileEdits.try_emplace(File);
}

void Editor::insertBefore(size_t Entry, StringRef Text) {
  TokenEdits[Entry].Before += Text;
}

void Editor::insertAfter(size_t Entry, StringRef Text) {
  TokenEdits[Entry].After += Text;
}

void Editor::replace(size_t Entry, StringRef Text) {
  TokenEdits[Entry].Instead = Text;
}

std::string Editor::finish() {
  for (auto Next = TokenEdits.begin(); Next != TokenEdits.end();)
    Next = TokenEdits.upper_bound(placeEdit(Next->first));
  placeIncludes();
  std::string Forced = holdsForcedHeaders() ? includeForcedHeaders() : "";
  return Forced + render(SM.getMainFileID());
}

bool Editor::holdsForcedHeaders() const {
  auto Found = FileEdits.find(U.PP.getPredefinesFileID());
  return Found != FileEdits.end() &&
         any_of(Found->second,
                [](const FileEdit &Edit) { return Edit.Header.isValid(); });
}

std::string Editor::includeForcedHeaders() {
  std::string Text;
  for (const frontend::LoggedInclude &Include : Log.Includes)
    if (SM.getFileID(Include.Begin) == U.PP.getPredefinesFileID() &&
        Include.Entered.isValid() &&
        StringRef(SM.getCharacterData(Include.Begin)).starts_with("#include"))
      Text += (FileEdits.contains(Include.Entered)
                   ? includeCopyOf(Include.Entered)
                   : includeByFullPath(Include.File.getName())) +
              "\n";
  return Text;
}

std::vector<std::string> Editor::unsearchedFolders() const {
  DenseSet<const DirectoryEntry *> Searched;
  for (const DirectoryLookup &Folder :
       U.PP.getHeaderSearchInfo().search_dir_range())
    if (OptionalDirectoryEntryRef Entry = Folder.getDirRef())
      Searched.insert(*Entry);
  std::vector<std::string> Names;
  for (FileID File : make_first_range(FileEdits))
    if (OptionalFileEntryRef Entry = SM.getFileEntryRefForID(File);
        Entry && Searched.insert(Entry->getDir()).second)
      Names.push_back(Entry->getDir().getName().str());
  return Names;
}

void Editor::place(SourceLocation Begin, SourceLocation End, std::string Text,
                   FileID Header) {
  // The new text has `__COUNTER__` expanded, but later uses must count on.
  for (SourceLocation Count : Log.Counts)
    if (Begin <= Count && Count < End)
      Text.insert(0, " ACCC_COUNT ");
  auto [File, Offset] = SM.getDecomposedLoc(Begin);
  FileEdits[File].push_back(
      {Offset, SM.getFileOffset(End), std::move(Text), Header});
}

/// Returns the last entry that it has dealt with.
size_t Editor::placeEdit(size_t Entry) {
  const Token &Tok = Log.Tokens[Entry];
  if (Tok.getLocation().isFileID()) {
    auto Pragma = Log.Pragmas.find(Entry);
    place(Tok.getLocation(),
          Pragma == Log.Pragmas.end() ? Tok.getEndLoc() : Pragma->second.End,
          spellEdited(Entry, Entry));
    return Entry;
  }
  auto UseOf = [&](size_t At) {
    return SM.getExpansionLoc(Log.Tokens[At].getLocation());
  };
  size_t First = Entry, Last = Entry;
  while (First > 0 && UseOf(First - 1) == UseOf(Entry))
    --First;
  while (Last + 1 < Log.Tokens.size() && UseOf(Last + 1) == UseOf(Entry))
    ++Last;
  placeInMacro(First, Last);
  return Last;
}

/// The entries from \p First to \p Last are all that one use of a macro gave.
void Editor::placeInMacro(size_t First, size_t Last) {
  SourceLocation Begin = SM.getExpansionLoc(Log.Tokens[First].getLocation());
  SourceLocation End = Begin;
  for (const Token &Tok : ArrayRef(Log.Tokens).slice(First, Last + 1 - First))
    End = std::max(End, SM.getExpansionRange(Tok.getLocation()).getEnd());
  End = U.PP.getLocForEndOfToken(End);

  const auto &[Entry, Edit] = *TokenEdits.lower_bound(First);
  if (Entry == Last && Edit.Before.empty() && !Edit.Instead)
    return place(End, End, Edit.After);
  place(Begin, End,
        " ACCC_EXPANSION " + spellEdited(First, Last) + " ACCC_END_EXPANSION ");
}

std::string Editor::spellEdited(size_t First, size_t Last) const {
  std::string Text;
  std::set<std::string> Unexpanded;
  for (size_t Entry = First; Entry <= Last; ++Entry) {
    const Token &Tok = Log.Tokens[Entry];
    std::string Spelling;
    if (auto Pragma = Log.Pragmas.find(Entry); Pragma != Log.Pragmas.end()) {
      Spelling = "\n#pragma " + Pragma->second.Text + "\n";
      if (Tok.getLocation().isMacroID())
        Spelling += lineMarker(Tok.getLocation()) + "\n";
      Unexpanded.insert(Pragma->second.Unexpanded.begin(),
                        Pragma->second.Unexpanded.end());
    } else {
      Spelling = U.PP.getSpelling(Tok);
      if (Tok.isExpandDisabled())
        Unexpanded.insert(Spelling);
    }
    if (auto Edit = TokenEdits.find(Entry); Edit != TokenEdits.end())
      Spelling = Edit->second.Before + Edit->second.Instead.value_or(Spelling) +
                 Edit->second.After;
    Text += Entry == First ? Spelling : " " + Spelling;
  }
  // A macro that mentions its own name must not be expanded a second time.
  for (const std::string &Name : Unexpanded)
    Text = formatv("\n#pragma push_macro(\"{0}\")\n#undef {0}\n{1}\n{2}\n"
                   "#pragma pop_macro(\"{0}\")\n",
                   Name, lineMarker(Log.Tokens[First].getLocation()), Text);
  return Text;
}

/// Returns whether \p File had a `#pragma once`.
bool Editor::removeOnce(FileID File) {
  for (const auto &[Entry, Pragma] : Log.Pragmas) {
    SourceLocation Where = Log.Tokens[Entry].getLocation();
    if (StringRef(Pragma.Text).starts_with("once") &&
        SM.getFileID(SM.getExpansionLoc(Where)) == File) {
      replace(Entry, "");
      placeEdit(Entry);
      return true;
    }
  }
  return false;
}

void Editor::placeIncludes() {
  SmallVector<const frontend::LoggedInclude *> Left(
      make_pointer_range(Log.Includes));
  DenseSet<const FileEntry *> IncludedOnce;
  // Editing an #include may bring in the file that holds it, and so on.
  auto Place = [&](const frontend::LoggedInclude *Include) {
    if (FileEdits.contains(Include->Entered)) {
      place(Include->Begin, Include->End, "", Include->Entered);
      if (removeOnce(Include->Entered))
        IncludedOnce.insert(Include->File);
    } else if (Include->Entered.isInvalid() &&
               IncludedOnce.contains(Include->File)) {
      place(Include->Begin, Include->End, "");
    } else {
      return false;
    }
    return true;
  };
  for (size_t Before = 0; Before != Left.size();) {
    Before = Left.size();
    erase_if(Left, Place);
  }
  for (const frontend::LoggedInclude *Include : Left)
    if (Include->IsBeside && FileEdits.contains(SM.getFileID(Include->Begin)))
      place(Include->Begin, Include->End,
            includeByFullPath(Include->File.getName()));
}

std::string Editor::lineMarker(SourceLocation Where) const {
  PresumedLoc Place = SM.getPresumedLoc(Where);
  return formatv("#line {0} {1}", Place.getLine(), quote(Place.getFilename()));
}

/// Compilers warn of more in the main file than in a header, and of nothing in
/// a system header.
std::string Editor::includeCopyOf(FileID Header) {
  std::string Text = render(Header);
  if (SM.isInSystemHeader(SM.getLocForStartOfFile(Header)))
    Text.insert(0, "#pragma GCC system_header\n");
  std::string Name = formatv("{0}.{1}.h", Stem, Headers.size() + 1);
  Headers[Name] = std::move(Text);
  return "#include \"" + Name + "\"";
}

std::string Editor::render(FileID File) {
  StringRef Source = SM.getBufferData(File);
  SourceLocation Start = SM.getLocForStartOfFile(File);
  std::vector<FileEdit> &Edits = FileEdits[File];
  llvm::sort(Edits, [](const FileEdit &A, const FileEdit &B) {
    return std::tie(A.Begin, A.End) < std::tie(B.Begin, B.End);
  });

  std::string Text = lineMarker(Start) + "\n";
  constexpr StringRef ByteOrderMark = "\xEF\xBB\xBF";
  unsigned Done = Source.starts_with(ByteOrderMark) ? ByteOrderMark.size() : 0;
  for (const FileEdit &Edit : Edits) {
    Text += Source.slice(Done, Edit.Begin);
    std::string New =
        Edit.Header.isValid() ? includeCopyOf(Edit.Header) : Edit.Text;
    size_t OldLines =
        SM.getLineNumber(File, Edit.End) - SM.getLineNumber(File, Edit.Begin);
    Text += New;
    if (StringRef(New).contains('\n'))
      Text += "\n" + lineMarker(Start.getLocWithOffset(Edit.End)) + "\n";
    else
      // After a lone CR, the first would only complete that line's end.
      Text.append(Text.ends_with('\r') ? " " : "").append(OldLines, '\n');
    Done = Edit.End;
  }
  return Text + Source.substr(Done).str() + "\n";
}

} // namespace accc::rewrite
