// Workers compress buffers on libuv's threads, and hand them to the main thread, which frees them.
const {createHash} = require('crypto');
const {once} = require('events');
const {promisify} = require('util');
const {Worker, isMainThread, parentPort, workerData} = require('worker_threads');
const zlib = require('zlib');

async function work(seed) {
  const buffers = [];
  for (let i = 0; i < 100; i++) {
    const rows = Array.from({length: 1 << (i % 14)}, (_, row) => ({row, name: `${seed * row}`}));
    buffers.push(await promisify(zlib.deflate)(JSON.stringify(rows)));
  }
  parentPort.postMessage(buffers);
}

async function runWorker(seed) {
  const [buffers] = await once(new Worker(__filename, {workerData: seed}), 'message');
  const hash = createHash('sha256');
  for (const buffer of buffers)
    hash.update(zlib.inflateSync(buffer));
  return hash.digest('hex');
}

if (isMainThread)
  Promise.all([1, 2, 3, 4].map(runWorker)).then(digests => console.log(digests.join('\n')));
else
  work(workerData);
