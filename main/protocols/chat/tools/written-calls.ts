/**
 * Finds a call that a model wrote as text. Every syntax puts a tool's name into structure that prose does not
 * have: before an argument list, beside an argument that is given a value, or as the value of a naming key.
 */

export interface OfferedTool {
  name: string;
  arguments: string[];
  needsArguments: boolean;
}

/** How far from a tool's name its arguments are looked for. */
const REACH = 400;
const WORD = String.raw`[\p{L}\p{N}_]`;
const TYPE =
  '(?:str|string|int|integer|float|number|bool|boolean|array|list|object|dict|any|required|optional)';
/** A tag or special token of a chat template. */
const MARK = String.raw`(?:<[^<>\n]{1,60}>|\[[A-Z_]{3,20}\])`;

/** The marks by which templates open a call, whichever tool it names. */
const CALL_MARK = new RegExp(
  [
    String.raw`<[|｜]?(?:[\p{L}_]{1,16}[:|｜_])?(?:begin_|start_)?(?:tool|function)[_▁ ]?(?:calls?|use|code|requests?)(?![\p{L}])`,
    String.raw`<[|｜](?:python_(?:tag|start)|action_start|START_ACTION|tools_prefix|content_invoke)`,
    String.raw`<(?:[\p{L}|｜]{1,12}[:｜])?(?:invoke|function)[ \t]+name=`,
    String.raw`\[TOOL_(?:CALLS?|REQUEST)\]|^functools\[|\x60{3}tool_(?:code|calls?|use)|\bto=functions\.`,
  ].join('|'),
  'imu',
);

/** A reply that opens with a call, of a tool that the model may have made up. */
const OPENING_CALL =
  /^(?:\[\s*['"]?[\w.]+\(|[\w.]+\(\s*\w+\s*=|[a-z]\w*[._]\w[\w.]*\s*\{\s*"|(?:Thought:[^]{0,2000})?Action:.*\s+Action Input:)/;

export function spellsCall(written: string, tools: readonly OfferedTool[]): boolean {
  // Markdown and JSON within JSON escape these.
  const text = written.replace(/\\+(?=[_"])/g, '').trim();
  const bare = text.replace(/^`{1,3}(?:\w*\n)?|`{1,3}$/g, '').trim();
  return CALL_MARK.test(text) || OPENING_CALL.test(bare) || tools.some((tool) => callsTool(text, tool));
}

function callsTool(text: string, tool: OfferedTool): boolean {
  // Servers and models swap these three, as some APIs allow no dot.
  const spelled = tool.name
    .split(/[._-]/)
    .map((part) => RegExp.escape(part))
    .join('[._-]');
  const places = text.matchAll(new RegExp(`(?<!${WORD})${spelled}(?!${WORD})`, 'giu'));
  let binding: RegExp | null | undefined;
  return places.some(({ 0: name, index }) => {
    const end = index + name.length;
    const [before, after] = [text.slice(Math.max(0, index - REACH), index), text.slice(end, end + REACH)];
    if (takesArgumentList(before, after, tool) || isNamed(before, after) || standsAlone(before, after))
      return true;
    binding ??= bindingOf(tool);
    return (
      binding?.test(after) === true || (/\{[^}]*\}?[^{}]*$/.test(before) && binding?.test(before) === true)
    );
  });
}

/** `name(…)`, `name {…}` and `name<mark>{…}`, but not the signature `name(disk: string)` or a remark in brackets. */
function takesArgumentList(before: string, after: string, tool: OfferedTool): boolean {
  if (
    new RegExp(String.raw`^["'\x60*:,\s]*(?:${MARK}\s*|\x60{3}\w*\s*)*\{\s*(?:["'}]|\w+\s*[:=])`).test(after)
  )
    return true;
  const list = /^\(([^)]*)/.exec(after)?.[1]?.trim();
  if (list === undefined || list === 's') return false;
  const opensLine =
    /(?:^|\n|[[>=])\s*`*(?:\w+\.)*$/.test(before) && /^\([^)]*\)[`;\]\s]*?(?:$|\n|<)/.test(after);
  if (list === '') return opensLine || !tool.needsArguments;
  const declares = (part: string): boolean => {
    const name = new RegExp(String.raw`^\s*(\S+?)\??(?:\s*:\s*${TYPE})?\s*$`, 'i').exec(part)?.[1];
    return name !== undefined && (tool.arguments.includes(name) || /^(?:\.{3}|…)$/.test(name));
  };
  return opensLine || !list.split(',').every(declares);
}

/** `"name": "x"`, `<function=x>`, `<name>x</name>`, `<x …>`, `Action: x`, `to=x` and a line `tool: x`. */
function isNamed(before: string, after: string): boolean {
  const key = String.raw`(?:(?:tool|function|api|recipient)(?:[_ ]?(?:name|call))?|name|action|call|command|werkzeug|funktion|aktion)`;
  const prefix = String.raw`(?:(?:functions|tools|default_api)\.)?$`;
  const asValue = new RegExp(
    String.raw`(?:["']${key}["']\s*:\s*\[?\s*|\b(?:${key}|to)=|[{,]\s*${key}\s*:\s*)["']?${prefix}`,
    'i',
  );
  const asLine = new RegExp(String.raw`(?:^|\n)[^\p{L}\n]{0,8}${key}\**\s*:[\s*\x60"']*${prefix}`, 'iu');
  const inTags = new RegExp(String.raw`(?:${MARK}|>>>)\s*${prefix}`);
  const endsLine = /^[`"'*.]*[ \t]*(?:$|\r?\n|<)/.test(after);
  const isTag = before.endsWith('<') && /^(?:\s+\w+=|\s*\/>|>\s*<)/.test(after);
  return asValue.test(before) || isTag || (endsLine && (asLine.test(before) || inTags.test(before)));
}

function standsAlone(before: string, after: string): boolean {
  return /^[\s`"'[{(/@]*(?:\w+\n\s*)?$/.test(before) && /^[\s`"'\]})]*$/.test(after);
}

/** One of the tool's arguments with a value: `disk=…`, `"disk": …`, `<disk>…`, `--disk …`, or a line `disk: sda`. */
function bindingOf(tool: OfferedTool): RegExp | null {
  if (tool.arguments.length === 0) return null;
  const name = `(?:${tool.arguments.map((one) => RegExp.escape(one)).join('|')})`;
  const literal = String.raw`(?:["'\[\{]|-?\d|true\b|false\b)`;
  const oneWord = String.raw`(?!\W*${TYPE}\W*$)[^\s?<]+[ \t]*$`;
  const forms = [
    String.raw`(?<!${WORD})${name}(?:=(?!=)\S|\x60?[ \t]*=[ \t]*${literal})`,
    String.raw`["']${name}["']\s*:`,
    String.raw`(?<!${WORD})${name}[*\x60]*:[ \t*]*${literal}`,
    String.raw`^[ \t]*(?:[-*][ \t]+)?[*\x60]*${name}[*\x60]*[ \t]*[:=][ \t*]*${oneWord}`,
    String.raw`<${name}>[^<]*</|[=>]\s*["']?${name}["']?\s*(?:[<>]|\s\w+=)`,
    String.raw`--${name}[ =]\S`,
  ];
  return new RegExp(forms.join('|'), 'mu');
}
