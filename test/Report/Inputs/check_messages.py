"""Fail unless docs/messages.md and lib/IR/Messages.def agree.

An entry of the manual is a heading, a `text` block with a message on each
line, and a paragraph. An argument is written as `…`, a keyword, or one of the
table's phrases. Each row must also be in use.
"""
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from reports import ROOT, manual_entries

ROW = re.compile(r'^(MESSAGE|PHRASE)\((\w+),[^"]*"([^"]*)",'
                 r'((?:\s*"[^"]*")+)([^)]*)\)', re.M)
WRITTEN = {"Number": "…", "Text": "(?:…|[a-z]+)", "Phrase": "(.+)"}


@dataclass(frozen=True)
class Row:
    name: str
    is_phrase: bool
    entry: str
    # It has a group for each argument that is a phrase.
    pattern: str


def pattern_of(form: str, types: list[str]) -> str:
    def argument(found: re.Match[str]) -> str:
        if found[2]:
            return "[s…]"
        return WRITTEN[types[int(found[1])]]
    return re.sub(r"\\{(\d)(:s)?\\}", argument, re.escape(form))


def read_table() -> list[Row]:
    text = (ROOT / "lib/IR/Messages.def").read_text()
    rows = [Row(name, macro == "PHRASE", entry,
                pattern_of("".join(re.findall('"([^"]*)"', form)),
                           re.findall(r"\w+", types)))
            for macro, name, entry, form, types in ROW.findall(text)]
    assert len(rows) == len(re.findall(r"^(MESSAGE|PHRASE)\(", text, re.M))
    return rows


def rows_behind(text: str, table: list[Row], is_phrase: bool) -> set[Row]:
    """The rows that spell the text, with the phrases in it."""
    rows = set()
    for row in table:
        found = row.is_phrase == is_phrase and re.fullmatch(row.pattern, text)
        if found:
            parts = [rows_behind(part, table, True)
                     for part in found.groups() if part != "…"]
            if all(parts):
                rows |= {row}.union(*parts)
    return rows


def faults(table: list[Row]) -> Iterator[str]:
    listed: dict[str, set[Row]] = {}
    for entry, forms in manual_entries().items():
        listed[entry] = set()
        for form in forms:
            rows = rows_behind(form.removeprefix("→ "), table, False)
            listed[entry] |= rows
            if not rows:
                yield f"the table has no row for: {form}"
        if all(row.entry != entry for row in table):
            yield f"no row names the entry {entry}"
    anywhere = set().union(*listed.values())
    used = {name for path in [*ROOT.glob("lib/**/*.cpp"),
                              *ROOT.glob("lib/**/*.def"),
                              *ROOT.glob("tools/accc/*.cpp")]
            for name in re.findall(r"\bmsg::(\w+)", path.read_text())}
    for row in table:
        if row not in (listed.get(row.entry, ()) if row.entry else anywhere):
            yield f"{row.entry or 'the manual'} lacks {row.name}"
        if row.name not in used:
            yield f"nothing uses {row.name}"


sys.exit("\n".join(faults(read_table())) or None)
