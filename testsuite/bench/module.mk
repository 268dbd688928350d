.PHONY: bench
bench: all
	BUILD=$(BUILD) testsuite/bench/run $(ROWS)
