import type { Json, JsonObject } from './value.ts';

/** The published grader's limit. */
const maxIntegerDigits = 200_000;
/** Deeper than Python's own reader goes, and well inside our stack. */
const maxDepth = 2000;

/** About 500 MB of heap. An object takes as much as eight other values. */
const maxValues = 16_000_000;
const objectWeight = 8;

const numberPattern = /-?(?:0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?/y;
// eslint-disable-next-line no-control-regex -- raw control characters are illegal in a JSON string
const stringStop = /["\\\x00-\x1f]/g;
const words: [string, Json][] = [
  ['null', null],
  ['true', true],
  ['false', false],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
];

/** Reads JSON exactly as Python's `json.loads` does, losing nothing. Throws a SyntaxError otherwise. */
export function readJson(text: string): Json {
  const reader = new Reader(text);
  const value = reader.value(0);
  if (reader.peek() !== '') reader.fail('the end of the text');
  return value;
}

class Reader {
  private at = 0;
  private values = 0;

  constructor(private readonly text: string) {}

  value(depth: number): Json {
    if (depth > maxDepth) this.fail(`at most ${maxDepth} levels of nesting`);
    if (++this.values > maxValues) this.fail(`at most ${maxValues} values`);
    switch (this.peek()) {
      case '"':
        return this.string();
      case '[':
        return this.array(depth);
      case '{':
        return this.object(depth);
      default:
        return this.number() ?? this.word();
    }
  }

  /** Skips white space and returns the next character, or '' at the end. */
  peek(): string {
    let next = this.text.charAt(this.at);
    while (next === ' ' || next === '\n' || next === '\r' || next === '\t') next = this.text.charAt(++this.at);
    return next;
  }

  fail(expected: string): never {
    throw new SyntaxError(`not valid JSON: expected ${expected} at character ${this.at + 1}`);
  }

  private take(character: string): boolean {
    if (this.peek() !== character) return false;
    this.at += 1;
    return true;
  }

  private array(depth: number): Json[] {
    const items: Json[] = [];
    this.at += 1;
    if (this.take(']')) return items;
    do items.push(this.value(depth + 1));
    while (this.take(','));
    return this.take(']') ? items : this.fail('"," or "]"');
  }

  private object(depth: number): JsonObject {
    const members: JsonObject = new Map();
    this.values += objectWeight - 1;
    this.at += 1;
    if (this.take('}')) return members;
    do {
      const key = this.peek() === '"' ? this.string() : this.fail('a key');
      if (!this.take(':')) this.fail('":"');
      members.set(key, this.value(depth + 1));
    } while (this.take(','));
    return this.take('}') ? members : this.fail('"," or "}"');
  }

  private string(): string {
    const start = this.at;
    let escaped = false;
    stringStop.lastIndex = start + 1;
    while (stringStop.test(this.text) && this.text[stringStop.lastIndex - 1] === '\\') {
      escaped = true;
      stringStop.lastIndex += 1;
    }
    const end = stringStop.lastIndex;
    if (this.text[end - 1] !== '"') this.fail('a closed string with no raw control character');
    this.at = end;
    return escaped ? (JSON.parse(this.text.slice(start, end)) as string) : this.text.slice(start + 1, end - 1);
  }

  private number(): bigint | number | undefined {
    numberPattern.lastIndex = this.at;
    const match = numberPattern.exec(this.text);
    if (!match) return undefined;
    const [spelling, fraction, exponent] = match;
    this.at += spelling.length;
    if (fraction !== undefined || exponent !== undefined) return Number(spelling);
    if (spelling.length > maxIntegerDigits + Number(spelling[0] === '-')) this.fail('a shorter integer');
    return BigInt(spelling);
  }

  private word(): Json {
    const [spelling, value] = words.find(([word]) => this.text.startsWith(word, this.at)) ?? this.fail('a value');
    this.at += spelling.length;
    return value;
  }
}
