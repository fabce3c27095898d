//===- Registers.cpp - Variables that are declared `register` -------------===//

#include "Rewrite/Registers.h"

#include "clang/AST/ASTContext.h"

using namespace clang;
using namespace llvm;
using namespace accc::frontend;

namespace accc::rewrite {

/// As in `register i, j;`.
static bool hasImplicitInt(ArrayRef<Token> Tokens, size_t Register) {
  return Tokens[Register - 1].isOneOf(tok::semi, tok::l_brace, tok::r_paren) &&
         Tokens[Register + 1].is(tok::identifier) &&
         Tokens[Register + 2].isOneOf(tok::semi, tok::comma, tok::equal);
}

/// As in `register long r asm("r10") = 7;`, which needs the keyword.
static bool namesRegister(ArrayRef<Token> Tokens, size_t Register) {
  return find_if(Tokens.drop_front(Register),
                 [](const Token &Each) {
                   return Each.isOneOf(tok::kw_asm, tok::semi, tok::equal,
                                       tok::l_brace, tok::eof);
                 })
      ->is(tok::kw_asm);
}

static void removeRegisters(const Unit &U, Editor &Source,
                            const FunctionDecl &Function) {
  std::optional<size_t> Begin = U.Log.find(Function.getLocation());
  std::optional<size_t> End =
      U.Log.find(Function.getEndLoc(), Begin.value_or(0));
  for (size_t Entry = Begin.value_or(0); Entry < End.value_or(0); ++Entry)
    if (U.Log.Tokens[Entry].is(tok::kw_register) &&
        !namesRegister(U.Log.Tokens, Entry))
      Source.replace(Entry, hasImplicitInt(U.Log.Tokens, Entry) ? "int" : "");
}

void allowAddresses(const Unit &U, Editor &Source,
                    ArrayRef<const Site *> Implied) {
  if (U.Context.getLangOpts().CPlusPlus)
    return;
  DenseSet<const FunctionDecl *> Done;
  for (const Site &S : U.Sites)
    if (S.Function && S.What.Pragma.Kind != DirectiveKind::Loop &&
        Done.insert(S.Function).second)
      removeRegisters(U, Source, *S.Function);
  for (const Site *S : Implied)
    if (Done.insert(S->Function).second)
      removeRegisters(U, Source, *S->Function);
}

} // namespace accc::rewrite
