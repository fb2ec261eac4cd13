// Reads a parcel in the format of packing.py, and leaves its frames in `window.lessonFrames` for frames.js.

const MOST_KEYS = 12;

export default function ({ data }) {
  unpack(data);
}

async function unpack(bytes) {
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const numbersStart = 4 + new DataView(buffer).getUint32(0, true);
  const header = JSON.parse(new TextDecoder().decode(buffer.slice(4, numbersStart)));
  const columns = header.columns.map((column) => {
    if (Array.isArray(column)) return column;
    const { start, width, count } = column;
    const stored = new Uint8Array(buffer, numbersStart + start, width * count);
    const bytes = stored.map((_, place) => stored[(place % width) * count + Math.floor(place / width)]);
    return width === 4 ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
  });

  const store = (window.lessonFrames ??= new Map());
  const frames = store.get(header.key) ?? new Map();
  for (const [place, frame] of Object.entries(header.frames)) frames.set(Number(place), { ...frame, columns });
  store.delete(header.key); // a Map keeps its order, so the stalest key comes first
  store.set(header.key, frames);
  if (store.size > MOST_KEYS) store.delete(store.keys().next().value);
  window.dispatchEvent(new Event("lessonframes"));
}
