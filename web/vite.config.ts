import react from "@vitejs/plugin-react";
import type { Plugin } from "vite";
import { defineConfig } from "vitest/config";

/** Ant Design makes some styles, such as the one that locks scrolling behind a dialog, without the nonce that it was given. */
const styleNonce: Plugin = {
  name: "style-nonce",
  transform(code, id) {
    if (!id.endsWith("@rc-component/util/es/Dom/dynamicCSS.js")) return;
    const made = "const styleNode = document.createElement('style');";
    if (!code.includes(made)) this.error("it no longer makes its styles in the way that is patched");
    return code.replace(made, `${made} styleNode.nonce = document.querySelector("meta[name=csp-nonce]").content;`);
  },
};

export default defineConfig({
  base: "./", // the server states its prefix in <base>
  plugins: [react(), styleNonce],
  build: {
    assetsInlineLimit: 0,
    license: { fileName: "licenses.md" },
    reportCompressedSize: false,
    chunkSizeWarningLimit: 800,
  },
  server: { proxy: { "/api": { target: "http://127.0.0.1:8080", changeOrigin: false } } },
  test: { include: ["src/**/*.test.ts"] },
});
