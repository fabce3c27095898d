"""Call the regions of smooth.c through ctypes, and check them in Python."""
import ctypes
import math
import sys

SIZE = 20000
ROUNDS = 5


def main() -> None:
    library = ctypes.CDLL(sys.argv[1])
    library.smooth.restype = ctypes.c_double
    expected = [float(i * i % 17) for i in range(SIZE)]
    signal = (ctypes.c_double * SIZE)(*expected)
    scratch = (ctypes.c_double * SIZE)()

    library.signal_attach(signal, SIZE)
    for _ in range(ROUNDS):
        energy = library.smooth(signal, scratch, SIZE)
    library.signal_detach(signal, SIZE)

    for _ in range(ROUNDS):
        triples = zip(expected, expected[1:], expected[2:])
        expected[1:-1] = [(a + 2 * b + c) / 4 for a, b, c in triples]
    if not (all(map(math.isclose, signal, expected))
            and math.isclose(energy, sum(x * x for x in expected[1:-1]))):
        sys.exit("the results differ")
    print("the results agree")


if __name__ == "__main__":
    main()
