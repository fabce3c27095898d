"""Follow each remedy, and see the region become parallel.

In the sources, `// REMEDY: text` stands above a region that must be refused
with that remedy. The source is then compiled again, with the report's fixes
applied and FIXED defined. Every remedy that the manual marks must be met.
"""
import re
import sys
import tempfile
from pathlib import Path

from reports import fixed_text, has_form, manual_forms, report_of, walk

INPUTS = Path(__file__).parent
# Each source, with its flags before the remedies and after them.
CASES = [
    (INPUTS.parent / "fix-its.c", [], []),
    (INPUTS / "rewrites.cpp", [], []),
    (INPUTS / "rewrites.c", [], []),
    (INPUTS / "rounding.c", ["-Kieee"], []),
    (INPUTS / "closure.cpp", ["--acc-host-compiler=g++"], []),
]
# These say that there is nothing to follow.
NO_ACTION = ("No change is needed", "Only another algorithm")


def cases_in(text, report):
    """Each expected remedy, with the first region under it."""
    for number, line in enumerate(text.splitlines(), 1):
        if found := re.search("// REMEDY: (.*)", line):
            yield found[1], min(
                (each for each in report["regions"] if each["line"] > number),
                key=lambda region: region["line"])


def remedies_of(region):
    return [each["text"] for each in walk(region["remarks"])
            if each["kind"] == "remedy"]


def is_parallel(region):
    texts = [each["text"] for each in region["remarks"]]
    return (region["offloaded"] and "Accelerator kernel generated" in texts
            and all(each.startswith(NO_ACTION[0])
                    for each in remedies_of(region)))


def follow(source, flags, later_flags, folder):
    before = report_of(source, *flags)
    fixed = Path(folder, source.name)
    fixed.write_bytes(fixed_text(source, before))
    after = report_of(fixed, "-DFIXED", *later_flags)
    for (wanted, old), (_, new) in zip(cases_in(source.read_text(), before),
                                       cases_in(fixed.read_text(), after),
                                       strict=True):
        met = [each for each in remedies_of(old) if wanted in each]
        place = f"{source.name}:{old['line']}"
        if not met:
            yield None, f"{place}: not '{wanted}' but {remedies_of(old)}"
        elif not is_parallel(new):
            yield None, f"{place}: no cure: {remedies_of(new)}"
        else:
            yield met[0], None


def main():
    with tempfile.TemporaryDirectory() as folder:
        results = [each for case in CASES for each in follow(*case, folder)]
    faults = [fault for _, fault in results if fault]
    for form in manual_forms():
        if (form.startswith("→") and not form[2:].startswith(NO_ACTION)
                and not any(text and has_form(text, form[2:])
                            for text, _ in results)):
            faults.append(f"no test follows {form}")
    if faults:
        sys.exit("\n".join(faults))
    print(len(results), "remedies followed")


main()
