add_component(Normalize USES accc-Symbolic accc-IR PRECOMPILE Steps.h)
