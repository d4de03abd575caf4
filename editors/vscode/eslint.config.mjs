import js from "@eslint/js";
import {defineConfig} from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(js.configs.recommended, {languageOptions: {globals: globals.node}}, {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: {parserOptions: {projectService: true}},
}, {
    // The report's scripts share one scope, whose names tsc checks.
    files: ["report/*.js"],
    languageOptions: {sourceType: "script"},
    rules: {"no-undef": "off", "no-unused-vars": ["error", {vars: "local"}], "no-control-regex": "off"},
}, {
    // Parts of these tests run in the report's page, and use its names.
    files: ["browser/*.mjs"],
    rules: {"no-undef": "off"},
});
