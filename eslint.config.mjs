import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/testdata/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { ignores: ["internal/web/static/**"], languageOptions: { globals: globals.node } },
  // The browser's tests and benchmark send functions to run in the page.
  { files: ["internal/web/static/**", "e2e/browser/**", "bench/ui/**"], languageOptions: { globals: globals.browser } },
];
