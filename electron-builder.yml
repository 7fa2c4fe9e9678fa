# `npm run package` uses this. docs/install.md describes the targets, and docs/security.md the fuses.
appId: dev.stepback.app
productName: Stepback
icon: assets/icon.png
directories:
  output: release
artifactName: stepback-${version}-${os}-${arch}.${ext}
# There is no updater.
publish: null
extraMetadata:
  # Lets a Linux desktop match the window to its entry in the menu.
  desktopName: stepback.desktop

# Everything is bundled except better-sqlite3, of which only the loader and this system's binary are needed.
files:
  - assets/*.png
  - bin/**
  - dist/**
  - '!dist/{agent/**,.built}'
  - LICENSE
  - '!node_modules/node-addon-api/**'
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
asar:
  smartUnpack: false
asarUnpack:
  - '**/*.node'
# Its Node-API binary loads in any Electron.
npmRebuild: false
afterPack: scripts/lib/after-pack.js

# Outside the archive, because they are copied as folders.
extraResources:
  - examples

electronLanguages:
  - en-US
  - en

# wasmTrapHandlers has no key here. It is on in Electron, where we want it, and e2e/packaged checks that.
electronFuses:
  # The command line, hooks and the gate are this executable, run as Node.
  runAsNode: true
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false
  loadBrowserProcessSpecificV8Snapshot: false
  # There are no cookies, and it would ask for the keychain.
  enableCookieEncryption: false
  # Setting a fuse breaks the signature that Apple silicon insists on, and a pull request's build is not signed again.
  resetAdHocDarwinSignature: true

# scripts/lib/deb.js makes the Debian package.
linux:
  target: tar.gz
  # Not "stepback", which is the command. Given "gate", this would open a window and exit with 0.
  executableName: stepback-desktop
mac:
  target: [dmg, zip]
  category: public.app-category.developer-tools
  # Ad hoc. The hardened runtime is for notarized apps.
  identity: '-'
  hardenedRuntime: false
win:
  target: [nsis, zip]
nsis:
  differentialPackage: false
