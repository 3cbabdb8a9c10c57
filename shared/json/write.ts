import type { Json } from './value.ts';

interface Layout {
  comma: string;
  colon: string;
  sortKeys: boolean;
}

/** Python's `json.dumps(value)`: the spelling of a request. */
export function writeJson(value: Json): string {
  return write(value, { comma: ', ', colon: ': ', sortKeys: false });
}

/** Python's `json.dumps(value, sort_keys=True, separators=(',', ':'))`: the text that is digested. */
export function writeCanonicalJson(value: Json): string {
  return write(value, { comma: ',', colon: ':', sortKeys: true });
}

function write(value: Json, layout: Layout): string {
  if (typeof value === 'string') return writeString(value);
  if (typeof value === 'number') return writeFloat(value);
  if (Array.isArray(value)) return `[${value.map((item) => write(item, layout)).join(layout.comma)}]`;
  if (!(value instanceof Map)) return String(value);
  const keys = layout.sortKeys ? [...value.keys()].sort(byCodePoint) : [...value.keys()];
  return `{${keys.map((key) => writeString(key) + layout.colon + write(value.get(key)!, layout)).join(layout.comma)}}`;
}

function writeString(text: string): string {
  return JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function writeFloat(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size < 1e-4 || size >= 1e16) return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

function byCodePoint(left: string, right: string): number {
  for (let at = 0; ;) {
    const ours = left.codePointAt(at) ?? -1;
    const theirs = right.codePointAt(at) ?? -1;
    if (ours !== theirs || ours === -1) return ours - theirs;
    at += ours > 0xffff ? 2 : 1;
  }
}
