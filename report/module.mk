# The sources are part of the analyzer's library.
ANALYZER_LIBS += -lgvc -lcgraph

HTML_ASSETS := report/html/assets
HTML_SCRIPTS := $(patsubst %,$(HTML_ASSETS)/%.js,data sites source plot router)
$(call objects,report/html/html.c): $(wildcard $(HTML_ASSETS)/*)

# The scripts share one scope, so ESLint sees them joined, as the browser does.
# Only Debian's own build of Node.js finds Debian's modules without NODE_PATH.
$(BUILD)/lint/scripts.ok: $(HTML_SCRIPTS) $(HTML_ASSETS)/.eslintrc.json
	@mkdir -p $(@D)
	tsc --project $(HTML_ASSETS)/jsconfig.json
	cat $(HTML_SCRIPTS) | NODE_PATH=/usr/share/nodejs eslint --format unix --stdin --config $(HTML_ASSETS)/.eslintrc.json
	@touch $@

lint: $(BUILD)/lint/scripts.ok
