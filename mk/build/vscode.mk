# The extension for VS Code, and its test in code-server. Only these goals need npm. They work on a
# copy of editors/vscode, so that the checkout gets no node_modules.

VSCE := @vscode/vsce@3.9.2
VSCODE := $(BUILD)/vscode
VSIX := $(BUILD)/gmpp-$(VERSION).vsix
VSCODE_FILES := $(filter-out %/package-lock.json %/package.json,$(shell find editors/vscode -type f))

.PHONY: vsix lint-typescript test-vscode
vsix: $(VSIX) ## package the extension for VS Code

$(VSCODE)/node_modules/.package-lock.json: $(addprefix editors/vscode/,package.json package-lock.json .npmrc) \
	| $(BUILD)/have/editors
	$(call step,NPM) cp $^ $(VSCODE) && cd $(VSCODE) && npm ci --prefer-offline --loglevel error

$(VSCODE)/out/extension.js: $(VSCODE_FILES) $(VSCODE)/node_modules/.package-lock.json
	$(call step,TSC) cp -r editors/vscode/. LICENSE $(VSCODE) && cd $(VSCODE) && npx tsc

$(VSIX): $(VSCODE)/out/extension.js Makefile
	$(call step,VSIX) cd $(VSCODE) && npx --yes $(VSCE) package $(VERSION) --no-update-package-json \
		--allow-missing-repository --out '$(abspath $@)' >/dev/null

lint-typescript: $(VSCODE)/out/extension.js ## run tsc and ESLint on all TypeScript and JavaScript
	@cd $(VSCODE) && rm -rf tests browser report
	@cp -r tests/lsp $(VSCODE)/tests && cp -r tests/browser $(VSCODE) && cp -r src/front/report/web/app $(VSCODE)/report
	@cd $(VSCODE) && npx eslint src tests browser report && \
		npx tsc --allowJs --checkJs --noEmit --strict --skipLibCheck --target es2023 --typeRoots none report/*.js

test-vscode: all $(VSIX) $(BUILD)/have/test-browser ## drive the extension in code-server, under Chromium
	@$(RUN_TEST) PATH='$(abspath $(BUILD))/bin':"$$PATH" node --test-reporter=tap tests/lsp/vscode.mjs \
		$(VSIX) $(VSCODE)/node_modules $(BUILD)/vscode.png >$(BUILD)/vscode.tap; scripts/tally $(BUILD)/vscode.tap
