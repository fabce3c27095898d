//===- Arguments.cpp - From a clause's tokens to its operands -------------===//

#include "Frontend/Arguments.h"

#include "Frontend/SourceLog.h"

#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace llvm;

namespace accc::frontend {

namespace {

constexpr std::pair<StringRef, ir::ReductionOp> ReductionOperators[] = {
    {"+", ir::ReductionOp::Add},    {"*", ir::ReductionOp::Mul},
    {"max", ir::ReductionOp::Max},  {"min", ir::ReductionOp::Min},
    {"&", ir::ReductionOp::BitAnd}, {"|", ir::ReductionOp::BitOr},
    {"^", ir::ReductionOp::BitXor}, {"&&", ir::ReductionOp::And},
    {"||", ir::ReductionOp::Or},    {"-", ir::ReductionOp::Add},
};

class ArgumentParser : TokenParser {
public:
  ArgumentParser(Preprocessor &PP, const ClauseRule &Rule, RangeRule Ranges,
                 Clause &C, ParsedDirective &Result)
      : TokenParser(PP), Rule(Rule), Ranges(Ranges), C(C), Result(Result) {}

  bool parse(TokenList Inside) {
    if (Rule.Form == Syntax::Reduction && !parseOperator(Inside))
      return false;
    if (Rule.Form == Syntax::Variables && !parseModifiers(Inside))
      return false;
    SmallVector<TokenList> Items = splitItems(Inside);
    if (Items.size() > Rule.MaxArgs)
      return fail(*Items[Rule.MaxArgs].data(),
                  "too many arguments to '" + Rule.Name + "'");
    return all_of(Items, [&](TokenList Item) { return parseItem(Item); });
  }

private:
  SmallVector<TokenList> splitItems(TokenList Inside) const {
    // Commas between template arguments look like any others.
    if (Rule.Form == Syntax::Condition ||
        (Rule.MaxArgs == 1 && findOutermost(Inside, tok::less) < Inside.size()))
      return {Inside};
    SmallVector<TokenList> Items = splitAt(Inside, tok::comma);
    // In `wait(devnum: d : 1, 2)` a colon ends the first item.
    if (TokenList First = Items[0]; First.size() > 2 &&
                                    wordOf(First[0]) == "devnum" &&
                                    First[1].is(tok::colon)) {
      size_t End = 2 + findOutermost(First.drop_front(2), tok::colon);
      if (End < First.size()) {
        Items[0] = First.drop_front(End + 1);
        Items.insert(Items.begin(), First.take_front(End));
      }
    }
    return Items;
  }

  bool parseOperator(TokenList &Inside) {
    if (Inside.size() < 2 || Inside[1].isNot(tok::colon))
      return fail(*Inside.data(),
                  "expected an operator and ':', as in 'reduction(+:sum)'");
    for (auto [Name, Operator] : ReductionOperators)
      if (Name == PP.getSpelling(Inside[0]))
        C.Operator = Operator;
    if (!C.Operator)
      return failUnknown(Inside[0], "reduction operator", {"max", "min"});
    Inside = Inside.drop_front(2);
    return true;
  }

  bool parseKeyword(const Token &Tok, std::string &Word) {
    Word = PP.getSpelling(Tok);
    auto Keywords = to_vector(split(Rule.Keywords, ' '));
    return is_contained(Keywords, Word) ||
           failUnknown(Tok, "'" + Rule.Name + "' keyword", Keywords);
  }

  /// `always, readonly:`
  bool parseModifiers(TokenList &Inside) {
    size_t End = 1;
    while (End + 1 < Inside.size() && !wordOf(Inside[End - 1]).empty() &&
           Inside[End].is(tok::comma))
      End += 2;
    if (End >= Inside.size() || wordOf(Inside[End - 1]).empty() ||
        Inside[End].isNot(tok::colon))
      return true;
    for (size_t Index = 0; Index < End; Index += 2)
      if (!parseKeyword(Inside[Index], C.Words.emplace_back()))
        return false;
    Inside = Inside.drop_front(End + 1);
    return true;
  }

  bool parseLabel(TokenList &Item, std::string &Label) {
    if (Item.size() < 2 || wordOf(Item[0]).empty() || Item[1].isNot(tok::colon))
      return true;
    const Token &Word = Item[0];
    Item = Item.drop_front(2);
    return parseKeyword(Word, Label);
  }

  bool parseItem(TokenList Item) {
    switch (Rule.Form) {
    case Syntax::Variables:
    case Syntax::Reduction:
      return parseSection(
          Item, Ranges == RangeRule::Counts && has(C.Kind, clause::TakesCounts),
          C.Sections.emplace_back());
    case Syntax::Words:
      return parseWord(Item, C.Words.emplace_back());
    case Syntax::Function:
      if (Item.empty())
        return fail(*Item.data(), "expected the name of a function");
      C.Words.push_back(StringRef(spell(PP, Item)).trim('"').str());
      return true;
    default:
      return parseExpression(Item, C.Args.emplace_back());
    }
  }

  bool parseWord(TokenList Item, std::string &Word) {
    if (Item.size() != 1 ||
        (wordOf(Item[0]).empty() && Item[0].isNot(tok::star)))
      return fail(*Item.data(), "expected a single word");
    Word = PP.getSpelling(Item[0]);
    return Rule.Keywords.empty() || parseKeyword(Item[0], Word);
  }

  bool parseExpression(TokenList Item, Operand &Arg) {
    if (!parseLabel(Item, Arg.Label))
      return false;
    if (Item.empty())
      return fail(*Item.data(), "expected an expression");
    bool TakesStar = Rule.Kind == ClauseKind::Tile || Arg.Label == "static";
    if (TakesStar && Item.size() == 1 && Item[0].is(tok::star))
      Arg.Text = "*";
    else
      fill(Arg, Item);
    return true;
  }

  void fill(Operand &Arg, TokenList Expression) {
    if (Expression.empty())
      return;
    Arg.Text = spell(PP, Expression);
    Arg.Slot = Result.Expressions.size();
    Result.Expressions.push_back(Expression);
    Result.Pragma.Mentioned.push_back(Arg.Text);
  }

  /// The tokens inside the square brackets that open \p Tokens.
  static TokenList subscript(TokenList Tokens) {
    Tokens = Tokens.drop_front();
    return Tokens.take_front(findOutermost(Tokens, tok::r_square));
  }

  /// Subscripts belong to the base, up to the first that holds a colon.
  static size_t findFirstRange(TokenList Item) {
    size_t Open = findOutermost(Item, tok::l_square);
    while (Open < Item.size()) {
      TokenList Inside = subscript(Item.drop_front(Open));
      if (findOutermost(Inside, tok::colon) < Inside.size())
        break;
      Open = std::min(Item.size(), Open + Inside.size() + 2);
      Open += findOutermost(Item.drop_front(Open), tok::l_square);
    }
    return Open;
  }

  /// The first of the subscripts with which \p Item ends, or its size.
  static size_t findLastSubscripts(TokenList Item) {
    for (size_t First = 0, Next = 0;;) {
      size_t Open = Next + findOutermost(Item.drop_front(Next), tok::l_square);
      if (Open != Next || Next == 0)
        First = Open;
      if (Open == Item.size())
        return First;
      Next = std::min(Item.size(),
                      Open + subscript(Item.drop_front(Open)).size() + 2);
    }
  }

  bool parseSection(TokenList Item, bool HasCounts, Section &S) {
    size_t Open = findFirstRange(Item);
    HasCounts &= Open == Item.size();
    if (HasCounts)
      Open = findLastSubscripts(Item);
    if (Open == 0)
      return fail(*Item.data(), "expected a variable");
    S.Where = Item[0].getLocation();
    S.Text = spell(PP, Item);
    fill(S.Base, Item.take_front(Open));
    for (Item = Item.drop_front(Open); !Item.empty();) {
      if (Item[0].isNot(tok::l_square))
        return fail(Item[0], "expected ',' or ')' after a range");
      TokenList Inside = subscript(Item);
      if (Inside.size() + 2 > Item.size())
        return fail(*Item.end(), "expected ']'");
      if (HasCounts)
        fill(S.Ranges.emplace_back().Second, Inside);
      else if (!parseRange(Inside, S.Ranges.emplace_back()))
        return false;
      Item = Item.drop_front(Inside.size() + 2);
    }
    return true;
  }

  bool parseRange(TokenList Inside, Range &R) {
    SmallVector<TokenList> Ends = splitAt(Inside, tok::colon);
    if (Ends.size() != 2)
      return fail(*Inside.data(), "expected a range with one colon");
    fill(R.First, Ends[0]);
    fill(R.Second, Ends[1]);
    return true;
  }

  const ClauseRule &Rule;
  RangeRule Ranges;
  Clause &C;
  ParsedDirective &Result;
};

} // namespace

bool parseArguments(Preprocessor &PP, const ClauseRule &Rule, TokenList Inside,
                    RangeRule Ranges, Clause &C, ParsedDirective &Result) {
  return ArgumentParser(PP, Rule, Ranges, C, Result).parse(Inside);
}

} // namespace accc::frontend
