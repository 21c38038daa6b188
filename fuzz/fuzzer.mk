# Read after the Makefile, by fuzz/run.
fuzzer: fuzz/fuzzer.cpp $(wildcard fuzz/*.h) $(core_objects)
	$(compile) -fsanitize=fuzzer $< $(core_objects) -o $@ $(core_libraries)
