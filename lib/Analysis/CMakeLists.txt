add_component(Analysis USES accc-IR accc-isl)
