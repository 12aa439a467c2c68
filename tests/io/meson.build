layer_tests += {'io': files(
)}
