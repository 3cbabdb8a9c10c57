import { type Json, objectOf, objectsOf, stringOf } from './dialects/index.ts';

/** Kinds of tool that run in the agent's sandbox, or reach nothing. Any other may run at the provider, with the web in reach. */
const harmlessTools =
  /^(|function|custom|namespace|local_shell|apply_patch|tool_search(_tool_.*)?|(bash|text_editor|memory)_\d+)$/;

/** They bring such tools in by another way. */
const webFields = ['mcp_servers', 'container', 'web_search_options', 'plugins', 'prompt'];

/** A tool's schema and arguments are the agent's own data, which the provider does not act on. */
const opaqueFields = ['input_schema', 'parameters', 'schema', 'arguments'];

/** Why a request may not go to the provider, or null if it may. The published tasks' answers are on the public web. */
export function objectionTo(request: Json, allowsWeb: boolean): string | null {
  if (request.background) return 'a call in the background cannot be metered, and is not allowed';
  if (allowsWeb) return null;
  const field = webFields.find((name) => request[name]);
  if (field) return `"${field}" is not allowed`;

  const parts: unknown[] = [request];
  for (const part of parts) {
    const objection = objectionToPart(objectOf(part));
    if (objection) return objection;
    for (const child of childrenOf(part)) parts.push(child);
  }
  return null;
}

function objectionToPart(part: Json): string | null {
  const tool = objectsOf(part.tools).find(({ type }) => !harmlessTools.test(stringOf(type)));
  if (tool) return `the tool "${stringOf(tool.type)}" runs at the provider, and is not allowed`;
  const addresses = [part.url, part.image_url, part.file_url].map(stringOf);
  const isFetched = addresses.some((address) => address !== '' && !address.startsWith('data:'));
  return isFetched ? 'content that the provider would fetch from the web is not allowed' : null;
}

function childrenOf(part: unknown): unknown[] {
  if (Array.isArray(part)) return part;
  const object = objectOf(part);
  const isOpaque = (name: string): boolean =>
    opaqueFields.includes(name) || (name === 'input' && object.type === 'tool_use');
  return Object.entries(object).flatMap(([name, value]) => (isOpaque(name) ? [] : [value]));
}
