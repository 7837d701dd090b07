import typography from "@tailwindcss/typography";

// Each colour is a variable of src/styles.css, which holds its light and dark value.
const names = [
  ...["canvas", "surface", "raised", "sunken", "hover", "line", "line-strong", "ink", "muted", "faint"],
  ...["accent", "accent-ink", "good", "warn", "bad"],
];

const prose = {
  ink: ["body", "headings", "bold", "code", "pre-code"],
  muted: ["quotes", "counters", "captions"],
  faint: ["bullets"],
  line: ["hr", "quote-borders", "th-borders", "td-borders"],
  sunken: ["pre-bg"],
  "accent-ink": ["links"],
};
const proseColors = Object.entries(prose).flatMap(([name, parts]) =>
  parts.map((part) => [`--tw-prose-${part}`, `var(--${name})`]),
);

/** @type {import("tailwindcss").Config} */
export default {
  content: ["./index.html", "./src/**/*.{ts,tsx}"],
  theme: {
    extend: {
      colors: Object.fromEntries(names.map((name) => [name, `var(--${name})`])),
      fontFamily: {
        sans: ["Inter Variable", "system-ui", "sans-serif"],
        mono: ["JetBrains Mono Variable", "ui-monospace", "monospace"],
      },
      fontSize: { xs: ["12px", "18px"], sm: ["13px", "20px"], base: ["15px", "22px"], lg: ["18px", "26px"] },
      typography: { DEFAULT: { css: Object.fromEntries(proseColors) } },
      // No blur: without a GPU, a wide one adds 100 ms to each keystroke in a dialog.
      boxShadow: { float: "0 1px 0 2px rgb(0 0 0 / 0.04), 0 3px 0 5px rgb(0 0 0 / 0.025)" },
    },
  },
  plugins: [typography],
};
