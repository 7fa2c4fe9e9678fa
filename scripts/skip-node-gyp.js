// Takes node-gyp's place in this checkout, and does nothing. `.npmrc` says why.
// oxlint-disable unicorn/no-empty-file
