// The files that the script `bundle` makes or inlines. Each is imported as one string.

declare module "generated/decoder.wasm.gz" {
  const base64: string;
  export default base64;
}

declare module "generated/worker.txt" {
  const script: string;
  export default script;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "*.html" {
  const text: string;
  export default text;
}
