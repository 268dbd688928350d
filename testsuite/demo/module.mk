.PHONY: demo
demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" testsuite/demo/run $(BUILD)/demo
