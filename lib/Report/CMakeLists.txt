add_component(Report USES accc-IR)
