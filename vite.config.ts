import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [react(), tailwindcss()],
  resolve: { alias: { "@": "/src" } },
  clearScreen: false,
  server: { host: "127.0.0.1", port: 1420, strictPort: true, watch: { ignored: ["**/target/**", "**/src-tauri/**"] } },
  build: {
    // The content security policy takes fonts from files only.
    assetsInlineLimit: 0,
    // Chunks are read from the program itself, not downloaded.
    chunkSizeWarningLimit: 1500,
    reportCompressedSize: false,
    // The graph library has a directive for the React compiler, which is not used here.
    rolldownOptions: {
      onwarn: (warning, warn) => warning.code === "MODULE_LEVEL_DIRECTIVE" || warn(warning),
      // Each file is a request to the program, so all that a launch needs goes in one.
      output: { codeSplitting: { groups: [{ name: "launch", tags: ["$initial"] }] } },
    },
  },
  test: {
    include: ["src/**/*.test.{ts,tsx}"],
    environment: "jsdom",
    // Each file gets a fresh context in a process that has already loaded jsdom.
    pool: "vmForks",
    // With one worker, this pool would run every file in the same context.
    maxWorkers: 2,
    setupFiles: ["src/testing/setup.ts"],
    testTimeout: 120_000,
    expect: { poll: { timeout: 30_000 } },
  },
});
