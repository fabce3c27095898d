"""What the tests of the report share: reading it, and applying its fixes."""
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]


def report_of(source, *flags):
    compiler = "accc" if str(source).endswith(".c") else "accc++"
    with tempfile.NamedTemporaryFile(suffix=".json") as out:
        subprocess.run([compiler, "-fsyntax-only", "-w", source, *flags,
                        f"--acc-report={out.name}"], check=True)
        return json.loads(Path(out.name).read_text())


def walk(remarks):
    for remark in remarks:
        yield remark
        yield from walk(remark["details"])


def remarks_of(report):
    for region in report["regions"]:
        yield from walk(region["remarks"])
    yield from walk(each["advice"] for each in report["suggestions"])


def fixed_text(source, report):
    lines = Path(source).read_bytes().splitlines(keepends=True)
    fixes = [each["fix"] for each in remarks_of(report) if "fix" in each]
    # Fixes at one place go in from the innermost directive outwards.
    fixes.sort(key=lambda fix: (-fix["line"], -fix["column"],
                                "exit data" in fix["text"],
                                "region" not in fix["text"]))
    for fix in fixes:
        line, start = lines[fix["line"] - 1], fix["column"] - 1
        lines[fix["line"] - 1] = (line[:start] + fix["text"].encode()
                                  + line[start + fix["length"]:])
    return b"".join(lines)


def manual_entries():
    """The lines of the manual's blocks of messages, by their anchors."""
    manual = (ROOT / "docs/messages.md").read_text()
    return {title.lower().replace(" ", "-"):
            [line.strip() for line in block.splitlines()]
            for title, block in re.findall("### ([^\n]*)\n\n```text\n(.*?)```",
                                           manual, re.S)}


def manual_forms():
    return [form for forms in manual_entries().values() for form in forms]


def has_form(text, form):
    return re.fullmatch(".*".join(map(re.escape, form.split("…"))), text)


if __name__ == "__main__":
    sys.stdout.buffer.write(fixed_text(sys.argv[1], report_of(*sys.argv[1:])))
