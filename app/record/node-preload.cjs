// Loaded into every thread of a recorded Node program, from the folder that takes the profiles.
//
// It runs the profiler that --cpu-prof runs. That option writes only at a normal exit, and Node 20
// refuses it in NODE_OPTIONS, which is the one way past npm. The inspector is used from within the
// process, so no port is opened.
'use strict';
const fs = require('fs');
const inspector = require('inspector');
const path = require('path');
const { performance } = require('perf_hooks');
const threads = require('worker_threads');

const SAVE = 'emberscope.save';
const WATCHING = path.join(__dirname, `watching.${process.pid}`);
const PATIENCE_MS = 5000;
const POLL_MS = 20;

// In a request, thread 0 stands for all of them.
const pendingName = (thread) => `${process.pid}-${thread}.pending`;
const isPending = (thread) =>
  fs.readdirSync(__dirname).some((name) =>
    thread ? name === pendingName(thread) : name.startsWith(`${process.pid}-`));

// Whatever becomes of the recording and its folder, the program goes on.
const guarded = (work) => (...words) => {
  try {
    work(...words);
  } catch {
    // The profile stays pending, and is reported as missing.
  }
};

// The first and last samples are of starting and stopping the profiler, which is not the program's work.
function trim(profile) {
  const { nodes, samples, timeDeltas } = profile;
  const ours = new Set();
  // A node comes before its children.
  for (const node of nodes) {
    if (!ours.has(node.id) && !node.callFrame.url.endsWith(__filename)) continue;
    node.hitCount = 0;
    for (const id of [node.id, ...(node.children || [])]) ours.add(id);
  }
  while (ours.has(samples[0])) {
    samples.shift();
    profile.startTime += timeDeltas.shift();
  }
  while (ours.has(samples[samples.length - 1])) {
    profile.endTime = timeDeltas.reduce((time, delta) => time + delta, profile.startTime);
    samples.pop();
    timeDeltas.pop();
  }
  return profile;
}

// Returns the function that writes this thread's profile.
function startProfiler() {
  const isLauncher = /^(npm|npx|yarn|pnpm|corepack)(-cli)?(\.c?js)?$/.test(path.basename(process.argv[1] || ''));
  const name = threads.isMainThread ? (isLauncher ? 'launcher' : 'node') : `worker-${threads.threadId - 1}`;
  const pending = path.join(__dirname, pendingName(threads.threadId));
  let session = new inspector.Session();
  fs.writeFileSync(pending, '');
  session.connect();
  session.post('Profiler.enable');
  session.post('Profiler.start');
  return guarded(() => {
    const running = session;
    session = null;
    running?.post('Profiler.stop', guarded((error, { profile }) => {
      fs.writeFileSync(pending, JSON.stringify(trim(profile)));
      fs.renameSync(pending, path.join(__dirname, `${name}.${process.pid}.cpuprofile`));
    }));
  });
}

// Has the watcher save one worker, or all, and waits until it is done.
const saveWorkers = guarded((thread) => {
  const nap = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
  const deadline = performance.now() + 2 * PATIENCE_MS;
  if (isPending(thread)) {
    const channel = new threads.BroadcastChannel(SAVE);
    channel.postMessage(thread);
    while (isPending(thread) && performance.now() < deadline) nap();
    channel.close();
  }
  // At its exit Node complains of a session that is still open. A nap lets it hear of the end.
  while (fs.existsSync(WATCHING) && performance.now() < deadline) nap();
  nap();
});

// The watcher is a thread of its own, whose requests interrupt a thread that is in a busy loop.
function watch() {
  let openSessions = 0;
  const request = guarded((thread) => {
    const session = new inspector.Session();
    const expression = `process[Symbol.for('${SAVE}')]?.(${thread})`;
    const call = { id: 1, method: 'Runtime.evaluate', params: { expression } };
    const deadline = performance.now() + PATIENCE_MS;
    fs.writeFileSync(WATCHING, '');
    openSessions++;
    session.connectToMainThread();
    session.on('NodeWorker.attachedToWorker', ({ params: { sessionId } }) =>
      session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify(call) }));
    session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
    session.post(call.method, call.params);
    const close = setInterval(guarded(() => {
      if (performance.now() < deadline && isPending(thread)) return;
      clearInterval(close);
      session.disconnect();
      if (--openSessions === 0) fs.unlinkSync(WATCHING);
    }), 2);
  });
  new threads.BroadcastChannel(SAVE).onmessage = ({ data }) => request(data);
  const poll = setInterval(() => {
    if (!fs.existsSync(path.join(__dirname, 'stop'))) return;
    clearInterval(poll);
    request(0);
  }, POLL_MS);
}

function record() {
  if (threads.isMainThread) {
    const watcher = new threads.Worker(__filename, { workerData: SAVE, execArgv: [], env: {} });
    watcher.on('error', () => {});
    watcher.unref();
  }
  const save = startProfiler();
  const saveAll = () => {
    save();
    if (threads.isMainThread) saveWorkers(0);
  };
  Object.defineProperty(process, Symbol.for(SAVE), {
    value: (thread) => (thread === 0 || thread === threads.threadId) && save(),
  });
  process.on('exit', saveAll);

  const { terminate } = threads.Worker.prototype;
  threads.Worker.prototype.terminate = function (...words) {
    if (this.threadId > 0) saveWorkers(this.threadId);
    return terminate.apply(this, words);
  };
  // This listener is gone by the time that the program's own are called, so they act as ever.
  if (threads.isMainThread)
    process.prependOnceListener('SIGINT', () => {
      if (process.listenerCount('SIGINT') > 0) return;
      saveAll();
      process.kill(process.pid, 'SIGINT');
    });
}

if (threads.workerData !== SAVE) guarded(record)();
else watch();
