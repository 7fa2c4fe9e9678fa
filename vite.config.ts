import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { NONCE_PLACEHOLDER } from './core/host/content-policy.ts';
import { licences } from './scripts/lib/licences.js';

export default defineConfig({
  root: join(import.meta.dirname, 'renderer'),
  // `stepback serve` puts the page under a secret path.
  base: './',
  plugins: [react(), licences()],
  logLevel: 'warn',
  html: { cspNonce: NONCE_PLACEHOLDER },
  // Radix locks scrolling behind a dialog with a <style> element, whose nonce it takes from this global.
  define: { __webpack_nonce__: 'document.querySelector("meta[property=csp-nonce]").nonce' },
  build: {
    outDir: join(import.meta.dirname, 'dist', 'renderer'),
    emptyOutDir: true,
    target: 'chrome146', // Electron 41
    // The content policy allows no data: fonts.
    assetsInlineLimit: 0,
    // One style sheet, so that nothing is restyled when the rest of the code arrives.
    cssCodeSplit: false,
    modulePreload: { polyfill: false },
    // The page is read from disk, so its size on a network is of no interest.
    reportCompressedSize: false,
    chunkSizeWarningLimit: 4000,
  },
});
