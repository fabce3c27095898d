add_component(Analysis USES accc-Symbolic accc-IR accc-isl)
