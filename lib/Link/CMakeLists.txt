add_component(Link USES accc-IR)
