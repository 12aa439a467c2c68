layer_tests += {'base': files('arena_test.cpp')}
