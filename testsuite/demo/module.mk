.PHONY: demo
demo: all
	@PATH="$(abspath $(BUILD))/bin:$$PATH" testsuite/demo/run $(BUILD)/demo

# Needs Debian's colorized-logs and pngquant, as well as what `make deps` installs.
.PHONY: pictures
pictures: demo
	PATH="$(abspath $(BUILD))/bin:$$PATH" scripts/pictures.sh $(BUILD)/demo docs/images
