/** Writes docs/tools.md from the tools' schemas. */
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { toolReferences } from '../dist/agent-runtime/clients/reference.js';
import { markdownTable } from './option-tables.js';

export const TOOLS_PAGE = fileURLToPath(new URL('../docs/tools.md', import.meta.url));

const HEADINGS = { look: 'Look', remember: 'Remember', report: 'Report', act: 'Act' };
const INTRODUCTION = `<!-- npm run docs writes this page from the tools' schemas. -->

# Tools

\`marathon tools NAME\` prints one of these entries, and with \`--json\` its JSON Schemas. [Agents](agents.md#tools) describes the reply
that holds a result, and the policy. A field that ends in \`?\` is optional. A result may have further fields in some venues, and times
are in seconds from the start of the run.
`;

function tableOf(title, rows) {
  const cells = rows.map(([field, type, meaning]) => [`\`${field}\``, type, meaning.replaceAll('|', '\\|')]);
  return markdownTable([title, 'type', 'meaning'], cells);
}

function entryOf(tool, all) {
  const [description, ...items] = tool.description.split('\n');
  const same = all.find(({ result }) => JSON.stringify(result) === JSON.stringify(tool.result));
  const result =
    same === tool ? tableOf('result', tool.result) : `The result is that of [\`${same.name}\`](#${same.name}).\n`;
  return [
    `### ${tool.name}\n`,
    `${description}${tool.only ? ` Only ${tool.only}.` : ''}\n`,
    ...(items.length > 0 ? [items.map((item) => `- ${item.replace(/^\w+/, '`$&`')}\n`).join('')] : []),
    tool.arguments.length > 0 ? tableOf('argument', tool.arguments) : 'It takes no arguments.\n',
    tool.result.length > 0 ? result : 'The result is null.\n',
  ];
}

export function toolsPage() {
  const all = toolReferences();
  const sections = Object.entries(HEADINGS).map(([kind, heading]) => ({
    heading,
    tools: all.filter((tool) => tool.kind === kind),
  }));
  const links = (tools) => tools.map(({ name }) => `[\`${name}\`](#${name})`).join(', ');
  return [
    INTRODUCTION,
    sections.map(({ heading, tools }) => `- ${heading}: ${links(tools)}\n`).join(''),
    ...sections.flatMap(({ heading, tools }) => [`## ${heading}\n`, ...tools.flatMap((tool) => entryOf(tool, all))]),
  ].join('\n');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TOOLS_PAGE, toolsPage());
