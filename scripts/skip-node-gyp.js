// Takes node-gyp's place in this checkout. `.npmrc` says why.
console.log('Nothing is compiled.');
