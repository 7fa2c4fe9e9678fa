appId: dev.stepback.app
productName: Stepback
icon: assets/icon.png
directories:
  output: release

# Everything is bundled except better-sqlite3, of which only the loader and this system's binary are needed.
files:
  - assets/**
  - bin/**
  - dist/cli/**
  - dist/electron/**
  - dist/renderer/**
  - LICENSE
  - '!node_modules/node-addon-api/**'
  - '!node_modules/better-sqlite3/{deps,src}/**'
  - '!node_modules/better-sqlite3/prebuilds/!(${platform}-${arch}.node)'
asarUnpack:
  - node_modules/better-sqlite3/**
# Its Node-API binary loads in any Electron.
npmRebuild: false

# Outside the archive, because they are copied as folders.
extraResources:
  - examples

electronLanguages:
  - en-US
  - en

linux:
  target: dir
  category: Development
  executableName: stepback
mac:
  target: dir
  category: public.app-category.developer-tools
win:
  target: dir
