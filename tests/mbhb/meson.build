layer_tests += {'mbhb': files(
)}
