/** Vite writes this into index.html, and each load of the page replaces it. */
export const NONCE_PLACEHOLDER = 'STEPBACK_NONCE';

/**
 * React sets styles through the DOM, which a policy does not govern, so nothing inline is allowed.
 * The nonce is for the <style> elements of Radix; it does not extend to scripts.
 */
export function contentPolicy(nonce: string): string {
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "connect-src 'self'",
    "font-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ');
}
