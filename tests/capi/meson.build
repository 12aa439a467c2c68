layer_tests += {'capi': files(
)}
