// ESLint's recommended rules, for the scripts inside the pages.
const js = require("@eslint/js");

module.exports = [
  js.configs.recommended,
  { languageOptions: { sourceType: "script", globals: { document: "readonly", window: "readonly", location: "readonly", history: "readonly", URLSearchParams: "readonly" } } },
];
