.PHONY: bench
bench: all
	BUILD=$(BUILD) testsuite/bench/run $(ROWS)

bench: $(BUILD)/bench/key-latency
$(BUILD)/bench/key-latency: $(call objects,testsuite/bench/key_latency.c) $(ANALYZER_LIBRARY) \
    $(ANALYZER_SUPPORT)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(ANALYZER_LIBS) -o $@
