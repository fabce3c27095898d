add_component(Symbolic USES accc-IR)
