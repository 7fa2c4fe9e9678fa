// Every thread that an engine starts: to read stores, to write a large import, or to answer heavy calls.
import { constants, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import { cacheCompiledCode } from '#core/io/compile-cache.ts';
import { serveCalls, type ThreadSetting } from '#core/ipc/thread.ts';

const setting = workerData as ThreadSetting;
// Lets the window go first during an import. Only on Linux does a priority belong to one thread.
if (setting.role === 'write' && process.platform === 'linux') setPriority(constants.priority.PRIORITY_LOW);
cacheCompiledCode();

if (setting.role === 'query') {
  void import('./query-engine.ts').then(({ queryEngine }) =>
    serveCalls((emit) => queryEngine(workerData, emit)),
  );
} else {
  void import('./store-thread.ts').then(({ storeThread }) =>
    serveCalls((emit) => storeThread(setting, import.meta.url, emit)),
  );
}
