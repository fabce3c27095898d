"""A differential fuzzer: random regions, held to their plain build."""
