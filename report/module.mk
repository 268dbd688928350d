# The sources are part of the analyzer's library.
ANALYZER_LIBS += -lgvc -lcgraph

HTML_ASSETS := report/html/assets
HTML_SCRIPTS := $(patsubst %,$(HTML_ASSETS)/%.js,data sites source plot router)
$(call objects,report/html/html.c): $(wildcard $(HTML_ASSETS)/*)

# The scripts share one scope, so ESLint sees them joined, as the browser does.
$(BUILD)/lint/scripts.ok: $(HTML_SCRIPTS) $(HTML_ASSETS)/.eslintrc.json
	@mkdir -p $(@D)
	tsc --allowJs --checkJs --strict --noEmit --target es2020 --types "" $(HTML_SCRIPTS)
	cat $(HTML_SCRIPTS) | eslint --stdin --config $(HTML_ASSETS)/.eslintrc.json
	@touch $@

lint: $(BUILD)/lint/scripts.ok
