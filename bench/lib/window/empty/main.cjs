// The launch's peer: a window of Stepback's size, with one row that a key selects.
const { app, BrowserWindow } = require('electron');

void app.whenReady().then(() => new BrowserWindow({ width: 1360, height: 860 }).loadFile('index.html'));
