// Electron loads this before an app. It selects the first row with Down and opens it with Enter, and reports each.
const { app } = require('electron');

/** Runs in the page. Resolves after the first frame that has a match. */
function painted(selector) {
  return new Promise((resolve) => {
    const look = () => (document.querySelector(selector) ? setTimeout(resolve) : requestAnimationFrame(look));
    requestAnimationFrame(look);
  });
}

app.once('web-contents-created', (_event, page) =>
  page.once('dom-ready', async () => {
    const wait = (selector) => page.mainFrame.executeJavaScript(`(${painted})('${selector}')`);
    await wait('[aria-rowindex="2"]');
    page.sendInputEvent({ type: 'keyDown', keyCode: 'Down' });
    await wait('[aria-rowindex="2"][aria-selected="true"]');
    console.log('usable');
    page.sendInputEvent({ type: 'keyDown', keyCode: 'Enter' });
    await wait('.talk-row');
    console.log('opened');
  }),
);
