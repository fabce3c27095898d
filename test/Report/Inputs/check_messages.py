"""Fail if accc can print a message that docs/messages.md lacks.

Both the compiler's sources and the reports of the examples are searched.
An entry is a heading, a `text` block with each whole form of the message on a
line, and a paragraph. The manual is built into accc, so rebuild after an edit.
"""
import re
import sys

from reports import ROOT, manual_forms, report_of

STRING = r'"(?:[^"\\\n]|\\.)*"'
TOKEN = re.compile(rf"//.*|'(?:[^'\\]|\\.)'|(?:{STRING}\s*)+|[(){{}},;]")
# Where the text of a message begins.
MAKER = re.compile(r"\b(?:refuse|refuseCall|refusal|obstacle|keepOnHost)\("
                   r"|\{\s*(?:ir::)?RemarkKind::\w+,"
                   r"|TRANSFORMATION\("
                   r"|Notes\[.*?\]\.push_back\(")
LEAST_LETTERS = 12


def phrases_after(text, start):
    """The literals up to the end of the call or the braces."""
    depth = 1
    for token in TOKEN.finditer(text, start):
        word = token.group()
        depth += (word in "({") - (word in ")}")
        if depth == 0:
            return
        if word.startswith('"'):
            yield "".join(part[1:-1] for part in re.findall(STRING, word))


def main():
    forms = "\n".join(manual_forms())
    missing, count = set(), 0
    for path in [*ROOT.glob("lib/**/*.cpp"), *ROOT.glob("lib/**/*.def"),
                 *ROOT.glob("tools/accc/*.cpp")]:
        text = path.read_text()
        for maker in MAKER.finditer(text):
            for phrase in phrases_after(text, maker.end()):
                count += 1
                if (len(phrase) >= LEAST_LETTERS and " " in phrase
                        and phrase.strip(" '") not in forms):
                    missing.add(f"{path.relative_to(ROOT)}: {phrase}")
    assert count > 100, "the search no longer finds the messages"
    for path in ROOT.glob("examples/*.c"):
        for region in report_of(path)["regions"]:
            for remark in region["remarks"]:
                parts = remark["details"] if remark["kind"] == "kernel" else []
                missing |= {f"{path.name}: {each['text']}"
                            for each in [remark, *parts]
                            if "message" not in each}
    if missing:
        sys.exit("docs/messages.md has no entry for:\n"
                 + "\n".join(sorted(missing)))


main()
