add_component(Normalize USES accc-IR PRECOMPILE Passes.h)
