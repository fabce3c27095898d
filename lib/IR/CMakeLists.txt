add_component(IR USES accc-llvm)
