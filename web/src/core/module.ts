// The core's WebAssembly module, compiled once for the page and every worker.
import url from "@core/lapidary.wasm?url";

// Not compileStreaming: that fails on static hosts that don't know the .wasm media type.
export const compiled: Promise<WebAssembly.Module> = fetch(url)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes));
