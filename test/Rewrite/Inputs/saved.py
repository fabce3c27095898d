"""Save one program in many ways, each in a folder of its own."""
from pathlib import Path

HEADER = """static void twice(int n, int *a) {
#pragma acc region /* in a header */
  for (int i = 0; i < n; i++) a[i] *= 2;
} // its end
"""
MAIN = r"""#include <stdio.h>
#include "twice.h"
#define EACH(i, n) _Pragma("acc region") \
  for (int i = 0; i < n; i++)
int main(void) {
  static int data[200];
  int sum = 0; /* note */
  #pragma acc data \
      copy(data) // note
  {
    EACH(i, 200) data[i] = i + __LINE__;
    twice(200, data);
    #pragma acc update host(data[0:200])
  }
  #pragma acc parallel loop /* a comment
    of two lines */ reduc\
tion(+: /* ) */ sum)
  for (int i = 0; i < 200; i++) sum += \
    data[i];
  printf("%d %d %s\n", sum, __LINE__, __FILE__);
} // its end
"""
WAYS = {
    "plain": lambda text: text.encode(),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace(";\n", ";\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: text.replace("  ", "\t").replace(
        "pragma acc ", "\tpragma\tacc\t").replace("int main", "\fint main")
    .encode(),
    "blank-after-backslash": lambda text: text.replace("\\\n", "\\ \n")
    .encode(),
    "latin1": lambda text: text.replace("note", "caf\xe9 \xff").encode(
        "latin-1"),
    "utf8": lambda text: text.replace("sum", "\u03a3").replace(
        "data[", "donn\xe9es[").replace("data)", "donn\xe9es)").replace(
        "twice(", "\u500d(").encode(),
    "unended": lambda text: text.rstrip("\n").encode(),
    "digraphs": lambda text: text.replace("#pragma", "%:pragma").replace(
        "{", "<%").replace("}", "%>").encode(),
    "a b'c\"d\\e": lambda text: text.encode(),
    "$(false) `false`;*%s{0}??=": lambda text: text.encode(),
    "caf\xe9 */ </script>": lambda text: text.encode(),
    "caf\udce9": lambda text: text.encode(),
    "two\nlines": lambda text: text.encode(),
}

for name, save in WAYS.items():
    Path(name).mkdir(parents=True)
    Path(name, "twice.h").write_bytes(save(HEADER))
    Path(name, "main.c").write_bytes(save(MAIN))
