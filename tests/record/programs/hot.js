// usage: hot.js SECONDS [worker|terminate|exit]. Never returns to the event loop while it works.
// With a second word a worker is busy too, until it ends, is terminated, or the process exits.
const { Worker, isMainThread, workerData } = require('worker_threads');
const fs = require('fs');

function plantedHot(end) {
  let total = 1;
  while (Date.now() < end) for (let i = 0; i < 2e6; i++) total = (total * 31 + (i % 7)) | 0;
  return total;
}

function workerHot(end) {
  let total = 1;
  while (Date.now() < end) for (let i = 0; i < 2e6; i++) total = (total * 33 + (i % 5)) | 0;
  return total;
}

const [seconds, mode] = process.argv.slice(2);
if (isMainThread) {
  const started = new Int32Array(new SharedArrayBuffer(4));
  const span = (mode === 'worker' ? seconds : 60) * 1000;
  const worker = mode && new Worker(__filename, { workerData: { started, span } });
  if (worker) Atomics.wait(started, 0, 0);
  fs.writeSync(1, 'working\n');
  plantedHot(Date.now() + seconds * 1000);
  if (mode === 'terminate') worker.terminate();
  if (mode === 'exit') process.exit(0);
} else {
  Atomics.store(workerData.started, 0, 1);
  Atomics.notify(workerData.started, 0);
  workerHot(Date.now() + workerData.span);
}
