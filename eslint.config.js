import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "crates/replay/src/page/dist/", "web/dist/"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-unused-vars": ["error", { argsIgnorePattern: "^_" }],
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    ignores: ["crates/replay/src/page/**", "crates/server/src/page/**", "web/page/**", "!web/page/examples/*"],
    languageOptions: { globals: globals.node },
    // A sample solution's `solution` is called by the judge.
    rules: { "no-unused-vars": ["error", { varsIgnorePattern: "^solution$" }] },
  },
  {
    files: ["crates/{replay,server}/src/page/**/*.js", "web/page/**/*.js", "tests/browser/**/*.js"],
    languageOptions: { globals: globals.browser },
  },
  { files: ["web/page/worker/*.js"], languageOptions: { globals: globals.worker } },
  {
    files: ["crates/{replay,server}/src/page/**/*.js", "web/page/**/*.js"],
    rules: {
      // A user's text must stay text.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
];
